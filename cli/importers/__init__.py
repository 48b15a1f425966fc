"""Readers of the GM's own files: session files, CSV rosters and HERO Designer characters."""
