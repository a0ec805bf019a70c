"""Jobs and tables on stdout."""

import time
from collections.abc import Iterable, Sequence

import click
import msgspec

from aggregator.job import Job


def print_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


def print_jobs(jobs: Iterable[Job], as_json: bool) -> None:
    for job in jobs:
        if as_json:
            print_json(job)
        else:
            click.echo(_summary(job))


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """Aligned columns under the first row, never cut or wrapped, so that grep works."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    click.echo("\n".join([click.style(lines[0], bold=True), *lines[1:]]))


def _summary(job: Job) -> str:
    from aggregator.normalize.salary import format_salary

    day = time.strftime("%Y-%m-%d", time.localtime(job.created_at))
    facts = [job.company, job.location, format_salary(job.salary) if job.salary else ""]
    headline = " · ".join([click.style(job.title, bold=True), *filter(None, facts)])
    return f"{day}  {headline}  {job.url}  {click.style(f'[{job.ref}]', dim=True)}"
