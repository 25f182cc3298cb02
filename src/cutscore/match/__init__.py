"""Pseudo songs, how well they match real ones, and the ranking that follows."""
