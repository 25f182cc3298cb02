"""Frames and samples to features."""
