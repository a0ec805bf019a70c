"""Keeping text from a feed from mentioning, tagging, linking or formatting anything."""

from urllib.parse import quote

import regex

BREAK = "\u200b"  # a zero-width space: it ends a mention, tag or domain, and can't be seen

_UNSEEN = regex.compile(
    # Kept: the joiners and tags of emoji, and the joiners that Persian and Indic scripts need.
    r"(?:\U0001F3F4[\U000E0020-\U000E007F]+"
    r"|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}\uFE0F])\u200d(?=\p{Extended_Pictographic})"
    r"|(?<=[\p{Arabic}\p{Canonical_Combining_Class=Virama}])[\u200c\u200d])(*SKIP)(*FAIL)"
    r"|[\p{Cc}\p{Cf}\p{Cs}\uFFFE\uFFFF]"
)
_MENTIONS = r"[@＠#＃](?=[^\s,;)/])|:(?=//)"
_DOMAINS = r"\.(?=[\p{L}\p{M}])|(?<=\d\.\d{1,3}\.\d{1,3})\.(?=\d)"
_CASHTAGS_AND_COMMANDS = r"\$(?=\p{L})|(?<![\w/])/(?=\w)"
_EXPLICIT = regex.compile(_MENTIONS)
_ANY = regex.compile(f"{_MENTIONS}|{_DOMAINS}|{_CASHTAGS_AND_COMMANDS}")
_MARKDOWN = regex.compile(r"[\\*_~`|><\[\]()#-]")
# Closing punctuation, and what would mention someone if a service took the link for plain text.
_LOOSE = regex.compile(r"[.,;:!]$|(?<![^\W_])[@$]")
_ORIGIN = regex.compile(r"[^/]*//(?:\[[\da-fA-F:.]+\]|[\w.-]*)")


def one_line(text: str) -> str:
    """Without line breaks or control, direction and zero-width characters."""
    return " ".join(_UNSEEN.sub("", " ".join(text.split())).split())


def break_explicit(text: str) -> str:
    """For services that act on `@name`, `#tag` and `https://`, but leave `ASP.NET` alone."""
    return _EXPLICIT.sub(rf"\g<0>{BREAK}", text)


def break_all(text: str) -> str:
    """For services that also act on bare domains, `$CASH` or `/command`."""
    return _ANY.sub(rf"\g<0>{BREAK}", text)


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def whole_link(url: str) -> str:
    """The same address, with nothing in it at which a service would end the link early."""
    origin = match[0] if (match := _ORIGIN.match(url)) else ""
    rest = quote(url.removeprefix(origin), safe="%/:?#&=+,;@!$")
    return origin + _LOOSE.sub(lambda sign: f"%{ord(sign[0]):02X}", rest)
