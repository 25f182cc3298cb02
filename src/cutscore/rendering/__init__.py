"""A plan to pictures and sound."""
