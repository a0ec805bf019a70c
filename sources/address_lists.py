"""The addresses in what someone hands to `add`: one address, a list of them, or OPML."""

import re

from sources.addresses import origin
from sources.formats.documents import read_xml

_IN_A_LINE = re.compile(r"""https?://[^\s"<>|]+""", re.IGNORECASE)
_BARE = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}(?::\d+)?(?:[/?]\S*)?")
_BETWEEN_CELLS = re.compile(r"""[\s,;"|]+""")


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
        lines = enumerate(map(str.strip, content.decode("utf-8-sig").splitlines()), 1)
        found = [(n, _in_line(line)) for n, line in lines if line and not line.startswith("#")]
    return [url for _, url in found if url], [number for number, url in found if not url]


def _in_line(line: str) -> str:
    """The line may be a row of a table, or a list item with a name beside the address."""
    if link := _IN_A_LINE.search(line):
        url = link[0].rstrip(",;")
        # A comma belongs to an address only in its query.
        url = url if "?" in url else _BETWEEN_CELLS.split(url)[0]
        return as_address(url if "(" in url else url.rstrip(")"))
    return next(filter(None, map(as_address, _BETWEEN_CELLS.split(line))), "")
