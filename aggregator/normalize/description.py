"""A description as safe HTML, and as plain text."""

import html
import re
from collections import Counter
from contextlib import suppress
from itertools import groupby, repeat

import nh3

MAX_LENGTH = 100_000
MAX_DEPTH = 100
_FEW_TAGS = 400  # too few for nesting to be costly

_INLINE = {"a", "b", "strong", "i", "em", "u", "s", "sub", "sup", "code"}
_BLOCKS = {"p", "div", "br", "hr", "blockquote", "pre", "ul", "ol", "li", "dl", "dt", "dd"}
_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"}
_UNREADABLE = {"script", "style", "title", "noscript", "iframe", "object", "video", "audio"}
_UNREADABLE |= {"svg", "math", "template", "select", "textarea", "button"}
_NEVER_CLOSED = {"br", "hr", "img", "p", "li", "dt", "dd", "tr", "th", "td"}

_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9:]*+)(?:[\s/][^<>]*+)?>")
_ESCAPED_TAG = re.compile(r"&lt;/?(?:p|div|br|ul|li|h[1-6]|b|strong|span)\b")
_LAYOUT = re.compile(r"<(?:p|div|br|[uod]l|li|h[1-6]|table|pre|blockquote)\b", re.IGNORECASE)
_BULLET = re.compile(r"[-*•·–]\s+")
_RELATIVE_LINK = re.compile(r"""href=["']?+(?!https?:|mailto:)""")
# What is left of spacers, and of links around images.
_EMPTY = re.compile(r"<(p|a|h[1-6]|div)(?: [^<>]*+)?>(?>(?:\s|&nbsp;|<br>)*)</\1>")
_DEAD_LINK = re.compile(r'<a rel="[^"]*+">([^<]*+)</a>')
_SPACES = re.compile("   *")
_HEADING = re.compile(r"(</?h)([1-6])(?=>)")
_BREAKS = {slash + tag: "\n" for tag in _BLOCKS for slash in ("", "/")}

_CONTROLS = bytes({*range(32), 127} - {*b"\t\n"})
_WIDE_CONTROLS = {
    0xC2: re.compile(rb"\xc2[\x80-\x9f]"),
    0xE2: re.compile(rb"\xe2(?:\x80[\xaa-\xae]|\x81[\xa6-\xa9])"),  # direction
}


def _cleaner(base: str | None = None) -> nh3.Cleaner:
    # Links get no `nofollow`: the terms of some services forbid it.
    return nh3.Cleaner(
        tags=_INLINE | _BLOCKS,
        clean_content_tags=_UNREADABLE,
        attributes={"*": set(), "a": {"href"}},
        url_schemes={"http", "https", "mailto"},
        url_relative=("rewrite_with_base", base) if base else "deny",
    )


_CLEANER = _cleaner()


def sanitize(markup: str, base: str = "") -> str:
    """Safe HTML with no images, styles or top-level headings; links are resolved against `base`."""
    markup = markup[:MAX_LENGTH]
    if "<" not in markup and _ESCAPED_TAG.search(markup):
        markup = html.unescape(markup)
    if markup.count("<") > _FEW_TAGS and _too_deep(markup):
        markup = _TAG.sub("\n", markup).replace("<", "&lt;")
    if not _LAYOUT.search(markup):
        markup = _lay_out(markup)

    clean = _cleaned(markup, _CLEANER)
    if "<a rel" in clean:  # a link has lost its address
        if _RELATIVE_LINK.search(markup):
            with suppress(ValueError):  # no usable base, so such links are dropped
                clean = _cleaned(markup, _cleaner(base))
        clean = _DEAD_LINK.sub(r"\1", clean)
    return _fit_headings(_EMPTY.sub(" ", clean)).strip()


def text_lines(clean: str) -> str:
    """The text of sanitised HTML, with line breaks for its blocks and white space left untidy."""
    # Angle brackets are escaped everywhere else, so every second piece is a tag.
    pieces = clean.replace("\n", " ").replace(">", "<").split("<")
    pieces[1::2] = map(_BREAKS.get, pieces[1::2], repeat(""))
    text = "".join(pieces)
    return html.unescape(text.replace("&nbsp;", " ")) if "&" in text else text


def plain_text(clean: str) -> str:
    """The text of sanitised HTML, one line for each block."""
    lines = _SPACES.sub(" ", text_lines(clean).replace("\t", " ")).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _cleaned(markup: str, cleaner: nh3.Cleaner) -> str:
    try:
        return _printable(cleaner.clean(markup))
    except UnicodeEncodeError:  # half of a surrogate pair
        return _cleaned(markup.encode(errors="ignore").decode(), cleaner)


def _too_deep(markup: str) -> bool:
    """An HTML parser takes time, and can make output, that grows with the square of the nesting."""
    unclosed: Counter[str] = Counter()
    depth = 0
    for closing, name in _TAG.findall(markup.lower()):
        if name not in _NEVER_CLOSED and (unclosed[name] or not closing):
            step = -1 if closing else 1
            unclosed[name] += step
            depth += step
            if depth > MAX_DEPTH:
                return True
    return False


def _lay_out(text: str) -> str:
    """Paragraphs, line breaks and lists for text that has only new lines to show them."""
    if not _TAG.search(text):
        text = text.replace("<", "&lt;")
    blocks = []
    for paragraph in re.split(r"\n[ \t\r]*+\n", text):
        lines = [line.strip() for line in paragraph.splitlines() if line.strip()]
        for is_list, run in groupby(lines, lambda line: bool(_BULLET.match(line))):
            if is_list:
                items = "".join(f"<li>{line[1:].lstrip()}</li>" for line in run)
                blocks.append(f"<ul>{items}</ul>")
            else:
                blocks.append(f"<p>{'<br>'.join(run)}</p>")
    return "".join(blocks)


def _printable(clean: str) -> str:
    """Without control characters and direction overrides. Bytes are far quicker to scan."""
    data = clean.encode()
    kept = data.translate(None, _CONTROLS)
    for first_byte, pattern in _WIDE_CONTROLS.items():
        if first_byte in kept:
            kept = pattern.sub(b"", kept)
    return clean if len(kept) == len(data) else kept.decode()


def _fit_headings(clean: str) -> str:
    """The page has the only h1: the first heading and its peers become h2, lesser ones h3."""
    pieces = _HEADING.split(clean)
    levels = pieces[2::3]
    pieces[2::3] = ["2" if level <= levels[0] else "3" for level in levels]
    return "".join(pieces)
