"""What can go wrong. Every error has a cause to show and, usually, a remedy."""


class HeroError(Exception):
    """A failure that the GM can read and act on. Nothing was written."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class Malformed(HeroError):
    """Input that cannot be read at all, such as `3x6` for dice."""


class Refused(HeroError):
    """Well formed, but against the rules or the facts."""


class BadRoll(Refused):
    """A typed roll or declared result that cannot be right, whoever it is for."""


class Missing(Refused):
    """A stored command names a character or item that is not there. `whose` is the id of one who lacks an item."""

    def __init__(self, message: str, hint: str = "", whose: str = "") -> None:
        super().__init__(message, hint)
        self.whose = whose


class StorageError(HeroError):
    """The campaign's file cannot be read or written."""


class Damaged(StorageError):
    """A stored entry fails its checks. Everything before `number` may still be sound."""

    def __init__(self, number: int, problem: str) -> None:
        super().__init__(
            f"The log is damaged at entry {number}: {problem}.",
            "`hero restore BACKUP` puts a backup in its place. Without one, `hero export -o saved.jsonl` "
            "saves all that precedes the damage, and `hero -f new.db import saved.jsonl` carries on from it.",
        )
        self.number, self.problem = number, problem


class Corrupt(StorageError):
    """SQLite finds the file's own structure broken. The log within it may yet be whole."""


class Conflict(StorageError):
    """Another writer appended an entry first."""

    def __init__(self) -> None:
        super().__init__(
            "Someone else wrote to the campaign at the same moment, so nothing was written.",
            "`hero log --last 5` shows what they entered; then give your command again.",
        )
