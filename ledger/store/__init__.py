"""How entries become bytes in one SQLite file: the codec, the hash chain, snapshots and the one write path."""
