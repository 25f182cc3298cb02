"""Trains the singing network on made voices over music, and on recordings that the tagger has sorted."""
