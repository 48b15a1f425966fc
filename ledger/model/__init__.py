"""Frozen records of the game and of what happens in it, and the fold from one to the other. No rules."""
