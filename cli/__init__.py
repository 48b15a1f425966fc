"""The `hero` command."""
