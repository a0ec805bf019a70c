"""The real daemon, against a made-up board on loopback."""

import logging
import os
import tempfile
from pathlib import Path

from jobwire.config import load_config
from jobwire.daemon import run_daemon
from jobwire.demo.board import FEEDS, made_up_board

log = logging.getLogger(__name__)

_CONFIG = """
[web]
port = {port}
title = "jobwire demo"
tagline = "Made-up jobs. A new one arrives every few seconds."

[readers]
enabled = true
"""
_SOURCE = """
[[sources]]
name = "{name}"
type = "feed"
url = "{board}/{name}.rss"
every = "2s"
"""


async def run_demo(port: int) -> None:
    os.environ.pop("REDIS_URL", None)
    os.environ["no_proxy"] = "*"
    with tempfile.TemporaryDirectory(prefix="jobwire-demo-") as folder, made_up_board() as board:
        path = Path(folder, "config.toml")
        sources = "".join(_SOURCE.format(name=name, board=board) for name in FEEDS)
        path.write_text(_CONFIG.format(port=port) + sources)
        log.info("the demo announces new jobs below, and keeps nothing. Ctrl-C stops it.")
        await run_daemon(load_config(path))
