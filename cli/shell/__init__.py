"""The face that a shell sees."""
