"""Where people speak in a clip, and what they say."""
