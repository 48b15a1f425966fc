"""How entries become bytes in one SQLite file: the hash chain, upcasts, snapshots and the journal."""
