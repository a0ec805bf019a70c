"""Writing a post that fits."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

import regex

from aggregator.job import Job
from aggregator.normalize.salary import format_salary
from publisher.outcomes import Rejected
from publisher.text.disarm import one_line
from publisher.text.length import graphemes
from publisher.text.template import render

# What gives way, in order: a field, and how many of its characters or hashtags must stay.
_CUTS = (
    ("location", 60),
    ("hashtags", 0),
    ("pay", 0),
    ("location", 0),
    ("company", 30),
    ("title", 30),
    ("company", 0),
    ("title", 1),
)
_SHORTEST_STUB = 8  # less than this of a place or company says nothing
_SPELLED = {"++": "pp", "#": "sharp", ".net": "dotnet"}


def job_text(
    job: Job,
    *,
    template: str,
    link: str,
    tags: list[str],
    disarm: Callable[[str], str],
    fits: Callable[[str], bool],
) -> str:
    """Shortens the least important part first, and never the link."""
    whole = {
        "title": one_line(job.title),
        "company": one_line(job.company),
        "location": one_line(job.location),
        "workplace": job.workplace or "",
        "pay": one_line(format_salary(job.salary)) if job.salary else "",
        "source": job.source,
        "via": "" if job.direct else job.source,
    }
    fields = {name: disarm(value) for name, value in whole.items()}
    fields |= {"url": link, "hashtags": " ".join(tags)}
    if fits(text := render(template, fields)):
        return text

    def shortened(name: str, size: int) -> str:
        if name == "hashtags":
            return " ".join(tags[:size])
        cut = _cut(whole[name], size)
        misleading = name == "pay" or (name != "title" and size < _SHORTEST_STUB)
        return "" if cut != whole[name] and misleading else disarm(cut)

    def fits_with(name: str, size: int) -> bool:
        return fits(render(template, fields | {name: shortened(name, size)}))

    for name, least in _CUTS:
        most = len(tags) if name == "hashtags" else len(whole[name])
        fields[name] = shortened(name, _largest(least, most, partial(fits_with, name)))
        if fits(text := render(template, fields)):
            return text
    raise Rejected("too long even when cut: the template or the link leaves no room")


def notice_text(notice: str, disarm: Callable[[str], str], fits: Callable[[str], bool]) -> str:
    line = one_line(notice)
    return disarm(_cut(line, _largest(1, len(line), lambda size: fits(disarm(_cut(line, size))))))


def hashtags(job: Job, most: int) -> list[str]:
    words = []
    for tag in job.tags:
        for sign, spelling in _SPELLED.items():
            tag = tag.replace(sign, spelling)
        words.append(regex.sub(r"[^\p{L}\p{M}\p{N}]", "", tag))
    return [f"#{word}" for word in dict.fromkeys(words) if regex.search(r"\p{L}", word)][:most]


def _largest(least: int, most: int, fits: Callable[[int], bool]) -> int:
    """The largest size that fits, or `least`."""
    return least + bisect_left(range(least + 1, most + 1), True, key=lambda size: not fits(size))


def _cut(text: str, size: int) -> str:
    characters = graphemes(text)
    return text if len(characters) <= size else "".join(characters[:size]).rstrip(" ,;") + "…"
