"""Crops a shot as a camera operator would: whom to show, how to compose them, and how to move."""
