"""The songs that the user has picked, refused or given as examples, and how they move a ranking."""
