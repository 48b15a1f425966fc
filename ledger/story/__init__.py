"""The story: the game as now understood, told from the record. Undo, redo and corrections live here."""
