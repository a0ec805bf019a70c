"""The length of a post, as each service counts it."""

import unicodedata

import regex

_X_LINK_LENGTH = 23
_X_LIGHT = regex.compile(r"[\u0000-\u10FF\u2000-\u200D\u2010-\u201F\u2032-\u2037]")
_EMOJI_SEQUENCE = regex.compile(
    r"\p{Regional_Indicator}{2}|[#*0-9]\uFE0F?\u20E3|\U0001F3F4[\U000E0020-\U000E007F]+"
    r"|(?<one>\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)(?:\u200D(?&one))*"
)
_HOST = r"(?:[\w-]{1,63}\.){1,20}\p{L}[\w-]{1,62}"
_PATH = r"(?::\d+)?(?:[/?#](?:[!-~]*[\w/=#+&-])?)?"
LINK = regex.compile(rf"https?://{_HOST}{_PATH}", regex.IGNORECASE)
_BARE_DOMAIN = regex.compile(r"(?<![\w@.-])(?:[a-z\d-]{1,63}\.){1,20}[a-z]{2,}", regex.IGNORECASE)


def graphemes(text: str) -> list[str]:
    return regex.findall(r"\X", text)


def x_length(text: str) -> int:
    """By the rules of twitter-text, version 3.

    Only a template can hold a bare domain. With no list of the endings that X links, each is
    counted as the longer of a link and plain text.
    """
    text, links = LINK.subn(" ", unicodedata.normalize("NFC", text))
    padding = sum(max(0, _X_LINK_LENGTH - len(domain)) for domain in _BARE_DOMAIN.findall(text))
    text, emoji = _EMOJI_SEQUENCE.subn("", text)
    weight = 2 * len(text) - len(_X_LIGHT.findall(text))
    return links * (_X_LINK_LENGTH - 1) + padding + 2 * emoji + weight


def mastodon_length(text: str, per_link: int) -> int:
    return len(graphemes(LINK.sub("x" * per_link, text)))


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
