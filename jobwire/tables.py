"""From a TOML table to a settings struct, with mistakes told in the file's own terms."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sources.durations import Duration

T = TypeVar("T", bound=msgspec.Struct)

_VARIABLE = re.compile(r"\$(\$?)\{([A-Za-z_][A-Za-z0-9_]*)\}")
_KINDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "object": "a table",
    "array": "a list",
}


class Mistake(Exception):
    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"{where}: {problem}" if where else problem)


def suggest(word: str, choices: Collection[str]) -> str:
    if close := get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Choose from: {', '.join(sorted(choices))}." if choices else "There are none."


def expand_variables(value: Any, environment: Mapping[str, str], key: str = "") -> Any:
    """Replace each ${NAME} in every string; $${NAME} stands for itself."""

    def variable(match: re.Match[str]) -> str:
        escaped, name = match.groups()
        if escaped:
            return match[0][1:]
        if name not in environment:
            fix = f"Set it (export {name}=...) or write the value in the file."
            raise Mistake("", f"`{key}` needs the environment variable {name}. {fix}")
        return environment[name]

    if isinstance(value, dict):
        return {
            name: expand_variables(item, environment, f"{key}.{name}" if key else name)
            for name, item in value.items()
        }
    if isinstance(value, list):
        return [expand_variables(v, environment, f"{key}[{n}]") for n, v in enumerate(value, 1)]
    return _VARIABLE.sub(variable, value) if isinstance(value, str) else value


def read_table(table: dict[str, Any], kind: type[T], where: str, folder: Path) -> T:
    try:
        # Not strict, so that port = "${PORT}" works.
        return msgspec.convert(table, kind, strict=False, dec_hook=partial(_custom, folder))
    except msgspec.ValidationError as error:
        raise Mistake(where, _reword(str(error), kind)) from None


def _custom(folder: Path, kind: type, value: object) -> object:
    if kind is Duration:
        return Duration.parse(str(value))
    if not isinstance(value, str) or "\0" in value:
        raise TypeError("expected a path in quotes")
    try:
        return folder / Path(value).expanduser()
    except RuntimeError:
        raise ValueError("no such home folder; write the path in full") from None


def _reword(message: str, kind: type[msgspec.Struct]) -> str:
    problem, _, path = message.partition(" - at `$.")
    key = path.removesuffix("`")
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        hint = "" if key else suggest(unknown[1], kind.__struct_encode_fields__)
        problem = f"unknown key `{unknown[1]}`. {hint}".rstrip()
    elif missing := re.fullmatch(r"Object missing required field `(.*)`", problem):
        problem = f'`{missing[1]}` is missing. Add a line: {missing[1]} = "..."'
    elif problem == "Expected `array`, got `object`":
        problem = f"expected a list. Start each entry with [[{key}]], in double brackets."
    elif problem.startswith("Expected"):
        problem = re.sub(r"`(\w+)[^`]*`", lambda m: _KINDS.get(m[1], m[1]), problem.lower())
    return f"`{key}`: {problem}" if key else problem
