"""Where things are in an export. Links are relative, so it works under any path."""

import hashlib
import re

from web.links import Links

# Safe on every file system, including those that ignore case, and in a URL without escaping.
_PLAIN = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,79}")


class ExportLinks(Links):
    live = False
    status_path = "status.html"
    rss_path = "rss.xml"

    def job(self, ref: str) -> str:
        source, _, id = ref.partition(":")
        return f"{self.root}jobs/{_file_name(source)}/{_file_name(id)}.html"


def list_path(number: int) -> str:
    return "index.html" if number == 1 else f"page-{number}.html"


def _file_name(text: str) -> str:
    """A plain name holds no "~", so it can't clash with a made one."""
    if _PLAIN.fullmatch(text):
        return text
    readable = "-".join(re.findall("[a-z0-9]+", text.lower()))[-40:].strip("-")
    return f"{readable or 'job'}~{hashlib.sha256(text.encode()).hexdigest()[:16]}"
