"""Post templates."""

from collections.abc import Mapping
from functools import lru_cache

import jinja2

DEFAULT = (
    "{{ title }}"
    "{% if company %} at {{ company }}{% endif %}"
    "{% if location %} ({{ location }}){% endif %}"
    "{% if url %} {{ url }}{% elif via %} via {{ via }}{% endif %}"
    "{% if pay %} · {{ pay }}{% endif %}"
    "{% if hashtags %} {{ hashtags }}{% endif %}"
)
FIELDS = ("title", "company", "location", "workplace", "pay", "url", "hashtags", "source", "via")

_ENVIRONMENT = jinja2.Environment(undefined=jinja2.StrictUndefined)
_compile = lru_cache(maxsize=64)(_ENVIRONMENT.from_string)


def render(template: str, fields: Mapping[str, str]) -> str:
    return _compile(template or DEFAULT).render(fields).strip()


def check_template(template: str) -> None:
    try:
        render(template, dict.fromkeys(FIELDS, ""))
        text = render(template, {name: name for name in FIELDS})
    except jinja2.UndefinedError as error:
        raise ValueError(f"template: {error}; it can use {', '.join(FIELDS)}") from None
    except Exception as error:  # a template is a program, and can fail like one
        raise ValueError(f"template: {error}") from None
    if not text:
        raise ValueError('template gives no text; try "{{ title }} {{ url }}"')
