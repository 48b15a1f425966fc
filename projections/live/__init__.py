"""What the live view shows: the game as it stands, kept current in memory, and paged lists of the campaign."""
