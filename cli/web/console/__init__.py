"""The console of `hero open`: a face on `CommandContext` in which every tap ends as an ordinary command line."""
