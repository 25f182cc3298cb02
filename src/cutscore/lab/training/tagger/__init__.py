"""Distilling the music tagger from two larger ones."""
