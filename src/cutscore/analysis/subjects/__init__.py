"""Finds people, faces, animals and vehicles in a range of a clip, and follows them through it."""
