"""From where the user says to look for songs, and for what, to ranked songs."""
