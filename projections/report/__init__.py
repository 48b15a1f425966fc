"""The HTML report: one file that replays a stretch of the story, for the GM or for the players."""
