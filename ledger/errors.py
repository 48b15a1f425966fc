"""What can go wrong. Every error has a cause to show and, usually, a remedy."""


class HeroError(Exception):
    """A failure that the GM can read and act on. Nothing was written."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can come back from another process, whatever arguments its own class takes."""
        return type(self).__new__, (type(self), *self.args), vars(self)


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


class Restorable(HeroError):
    """A backup would help. Whoever shows the error should name one."""


class NoCampaign(Refused, Restorable):
    def __init__(self, path: object) -> None:
        hint = "`hero init` starts one here; `hero -f FILE ...` or HERO_FILE names another."
        super().__init__(f"There is no campaign at {path}.", hint)


class Untrusted(StorageError, Restorable):
    """The file does not hold what was written to it."""


class Damaged(Untrusted):
    """A stored entry fails its checks. Everything before `number` may still be sound."""

    def __init__(self, number: int, problem: str) -> None:
        super().__init__(
            f"The log is damaged at entry {number}: {problem}.",
            "`hero export -o saved.jsonl` saves all that precedes the damage, and "
            "`hero -f new.db import saved.jsonl` carries on from it.",
        )
        self.number, self.problem = number, problem


class Corrupt(Untrusted):
    """SQLite finds the file's own structure broken. The log within it may yet be whole."""


class Locked(StorageError):
    """Another program is using the file."""


class Replaced(StorageError):
    """The file no longer holds the log that was read from it."""

    def __init__(self, path: object) -> None:
        super().__init__(
            f"{path} was moved or replaced while it was open, so nothing was written.",
            "Check that it is the campaign you mean, and give the command again. A program must open it again first.",
        )


class Conflict(StorageError):
    """Another writer appended an entry first."""

    def __init__(self) -> None:
        super().__init__(
            "Someone else wrote to the campaign at the same moment, so nothing was written.",
            "`hero log --last 5` shows what they entered; then give your command again.",
        )
