"""The `jobwire` command."""

import gc
import io
import sys
from pathlib import Path

import click

from jobwire.commands import backups, board, export, pipeline, publishing, readers, setup, sources
from jobwire.commands.status import status
from jobwire.logs import FORMATS, start_logging


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--config",
    type=click.Path(path_type=Path),
    default="config.toml",
    envvar="JOBWIRE_CONFIG",
    metavar="FILE",
    show_default=True,
    help="The config file.",
)
@click.option(
    "--log-format",
    type=click.Choice(list(FORMATS)),
    default="text",
    envvar="JOBWIRE_LOG_FORMAT",
    help="How logs are written to stderr.",
)
@click.version_option(package_name="jobwire")
def jobwire(config: Path, log_format: str) -> None:
    """Watch job boards, show the newest jobs, and announce each new one once.

    New here? `jobwire demo` needs no config and no network.
    """
    start_logging(log_format)


for command in (
    *pipeline.COMMANDS,
    *board.COMMANDS,
    *setup.COMMANDS,
    *publishing.COMMANDS,
    status,
    sources.preview,
    sources.add,
    export.export,
    backups.backup,
    backups.restore,
    readers.readers,
):
    jobwire.add_command(command)


def main() -> None:
    # Imports and ingest make objects by the million but few cycles, so collect them seldom,
    # and not at all on the way out.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a locale may lack some of a job's letters
    try:
        jobwire(prog_name="jobwire")
    finally:
        gc.freeze()
