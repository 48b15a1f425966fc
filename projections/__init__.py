"""Ways of reading the log. Nothing here decides a verdict or writes an entry."""
