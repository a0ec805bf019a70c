"""What a malformed query raises."""


class QueryError(ValueError):
    """`position` counts characters from 1. The message is one line, safe to print."""

    def __init__(self, problem: str, hint: str, position: int) -> None:
        super().__init__(f"{problem} at position {position}; {hint}")
        self.problem = problem
        self.hint = hint
        self.position = position


class BadValue(Exception):
    """A field's value makes no sense. The parser adds where it stands."""

    def __init__(self, problem: str, hint: str) -> None:
        self.problem = problem
        self.hint = hint


def shown(text: str) -> str:
    """What somebody typed, short and printable enough for a message."""
    printable = "".join(char if char.isprintable() else "?" for char in text[:40])
    return f'"{printable}…"' if len(text) > 40 else f'"{printable}"'
