"""Events as lines of text. Entries are told from their events alone, so every view agrees."""
