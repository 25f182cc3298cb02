"""What the tests share: media that they make, and ways to read results back without the code under test."""
