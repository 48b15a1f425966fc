"""The click commands. `cli.catalogue` says which file holds each."""
