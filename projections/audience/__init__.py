"""The one filter between the story and the players."""
