"""Templates and static files: ours, under any that the operator supplies."""

import hashlib
import time
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from aggregator.job import Job, decode_job
from aggregator.normalize.salary import format_salary
from web import display, feeds
from web.errors import SiteError
from web.links import Links
from web.search.facets import WORKPLACES
from web.settings import WebSettings

_HERE = Path(__file__).parent
_KEPT_ROWS = 4096


def static_files(settings: WebSettings) -> dict[str, bytes]:
    folders = [_HERE / "static", *([settings.templates / "static"] if settings.templates else [])]
    files = {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for folder in folders
        for file in sorted(folder.rglob("[!.]*"))
        if file.is_file()
    }
    # The Content-Security-Policy allows no style in a page, so the colour travels in the files.
    files["site.css"] += f":root {{ --brand: {settings.color}; }}\n".encode()
    files["site.css"] += files.pop("custom.css", b"")
    files["icon.svg"] = files["icon.svg"].replace(b"currentColor", settings.color.encode())
    return files


def make_templates(
    settings: WebSettings,
    service_of: display.ServiceOf,
    links: Links,
    static: dict[str, bytes],
    *,
    readers_enabled: bool = False,
) -> jinja2.Environment:
    ours = jinja2.FileSystemLoader(_HERE / "templates")
    theirs = [jinja2.FileSystemLoader(settings.templates)] if settings.templates else []
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*theirs, ours, jinja2.PrefixLoader({"jobwire": ours})]),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        site=settings,
        links=links,
        readers_enabled=readers_enabled,
        static_version=hashlib.sha256(b"".join(static.values())).hexdigest()[:10],
        workplaces=WORKPLACES,
        clock=time.time,
    )
    templates.filters.update(
        age=lambda then: display.age(then, time.time()),
        by_day=display.by_day,
        credits=partial(display.credits, service_of=service_of),
        day_name=display.day_name,
        description=display.description,
        excerpt=display.excerpt,
        feed_content=partial(feeds.content, service_of=service_of),
        headline=display.headline,
        iso=display.iso,
        local_day=display.local_day,
        long_date=display.long_date,
        monogram=display.monogram,
        number="{:,}".format,
        pay=format_salary,
        row=_row_maker(templates),
        web_url=display.web_url,
    )
    if settings.templates:
        _check(templates, settings.templates)
    return templates


def _row_maker(templates: jinja2.Environment) -> Callable[[Job], Markup]:
    """Searches share many of their rows, so each is kept until its job or its age changes."""

    @lru_cache(maxsize=_KEPT_ROWS)
    def render(job: bytes, age: str) -> Markup:
        macros: Any = templates.get_template("job_row.html").module
        return Markup(macros.job_row(decode_job(job)))

    def row(job: Job) -> Markup:
        brief = msgspec.json.encode(msgspec.structs.replace(job, description=""))
        return render(brief, display.age(job.created_at, time.time()))

    return row


def _check(templates: jinja2.Environment, folder: Path) -> None:
    if not folder.is_dir():
        raise SiteError(f"[web] templates: there is no folder {folder}")
    for file in folder.glob("*.html"):
        try:
            templates.get_template(file.name)
        except jinja2.TemplateSyntaxError as error:
            raise SiteError(f"{file}, line {error.lineno}: {error.message}") from None
