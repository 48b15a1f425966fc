"""Readers of the GM's own files: session files, rosters and HERO Designer characters."""
