"""What the live view shows: the table as it stands, kept current in memory, and the campaign's contents by the page."""
