"""Python imports this at start-up in every process that the tests launch."""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).parents[1] / "loopback_only.py"))["install"]()
