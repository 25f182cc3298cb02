"""Chooses shots and cut times. Arrays in, shots out, no I/O."""
