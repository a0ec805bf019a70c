"""The files that list tags and their spellings: the built-in one, and an operator's."""

import re
from functools import cache
from pathlib import Path

import msgspec

from aggregator.normalize.names import DATA

_TAG_NAME = re.compile(r"[^\s\"():,]{1,40}")


class TagsFile(msgspec.Struct, forbid_unknown_fields=True):
    """Each table maps a tag to its spellings. data/tags.toml explains them."""

    levels: dict[str, list[str]] = {}
    employment: dict[str, list[str]] = {}
    skills: dict[str, list[str]] = {}
    ignore: list[str] = []


@cache
def built_in_tags() -> TagsFile:
    return read_tags_file(DATA / "tags.toml")


def read_tags_file(path: Path) -> TagsFile:
    try:
        file = msgspec.toml.decode(path.read_bytes(), type=TagsFile)
    except OSError as error:
        raise ValueError(f"tags_file {path} cannot be read: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ValueError(
            f"tags_file {path}: {error}. Its tables are [skills], [levels] and [employment], "
            'with lines such as: welding = ["welder", "tig"]'
        ) from error
    for tag, texts in [*file.levels.items(), *file.employment.items(), *file.skills.items()]:
        if not _TAG_NAME.fullmatch(tag) or tag != tag.lower() or not tag.isprintable():
            raise ValueError(
                f"tags_file {path}: the tag {tag!r} must be one lower-case word of up to "
                "40 characters, such as machine-learning"
            )
        if not all(any(map(str.isalpha, text)) for text in texts):
            raise ValueError(f"tags_file {path}: each spelling of {tag!r} needs a letter")
    if not all(map(str.strip, file.ignore)):
        raise ValueError(f"tags_file {path}: remove the empty phrase from `ignore`")
    return file
