"""The addresses in what someone hands to `add`: one address, a list of them, or OPML."""

import csv
import re

from sources.addresses import origin
from sources.formats.documents import read_xml

_IN_A_LINE = re.compile(r"""https?://[^\s"<>|]+""", re.IGNORECASE)
_BARE = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}(?::\d+)?(?:[/?]\S*)?")
_LONGEST_LINE = 10_000


def as_address(text: str) -> str:
    """The web address that was meant, or "". It may have been typed without its scheme."""
    text = text.strip().removeprefix("<").removesuffix(">")
    url = f"https://{text}" if _BARE.fullmatch(text) else text
    # In a config, ${NAME} would read the environment.
    return url.partition("#")[0].replace("${", "$%7B") if origin(url) else ""


def read_addresses(content: bytes) -> tuple[list[str], list[int]]:
    """The addresses in a file, and the numbers of the lines that should hold one and do not."""
    if b"<opml" in content[:2000].replace(b"\0", b""):
        outlines = list(read_xml(content).iter("{*}outline"))
        given = [(tag.sourceline, tag.get("xmlUrl") or tag.get("htmlUrl")) for tag in outlines]
        found = [(number or 0, as_address(text)) for number, text in given if text]
    else:
        numbered = enumerate(map(str.strip, content.decode("utf-8-sig").splitlines()), 1)
        lines = {number: line for number, line in numbered if line and not line.startswith("#")}
        delimiter = _delimiter(list(lines.values()))
        found = [(number, _in_line(line, delimiter)) for number, line in lines.items()]
    return [url for _, url in found if url], [number for number, url in found if not url]


def _delimiter(lines: list[str]) -> str:
    """What parts the columns, if this is a table. In a query, a comma may be the address's own."""
    for mark in ",;":
        is_on_most = 2 * sum(mark in line for line in lines) > len(lines)
        if is_on_most and any(mark in line.partition("?")[0] for line in lines):
            return mark
    return "\t"


def _in_line(line: str, delimiter: str) -> str:
    """The line may be a row of a table, or a list item with a name beside the address."""
    text = " ".join(next(csv.reader([line[:_LONGEST_LINE]], delimiter=delimiter)))
    if link := _IN_A_LINE.search(text):
        url = link[0].rstrip(",;")
        return as_address(url if "(" in url else url.rstrip(")"))
    return next(filter(None, map(as_address, text.split())), "")
