"""Measuring sentences and words on voices and noises that training never heard."""
