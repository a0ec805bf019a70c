"""Short pieces of text out of HTML."""

import re
from html import unescape

_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
# Only with the semicolon: "Sales&marketing" holds no "&macr".
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")


def without_tags(html: str) -> str:
    return _TAG.sub("", html)


def decode_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text
