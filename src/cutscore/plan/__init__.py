"""The plan: one plain value that says what a video is made of, and from which every output is rendered."""
