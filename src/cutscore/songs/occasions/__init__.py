"""What footage is of, and what music suits that."""
