"""The `hero` command as it is run from a shell, and its Tab completion."""
