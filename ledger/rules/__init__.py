"""The game's arithmetic and tables, a file a subject. Nothing here knows of events, storage or I/O."""
