"""Events and states as lines of plain text. Entries are told from their events alone, so every view agrees."""
