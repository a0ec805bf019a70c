"""The split of a labelled JSON Lines file into rows to tune on and a third to report."""

import hashlib
import json
from pathlib import Path
from typing import Any


def rows(path: Path, held_out: bool) -> list[dict[str, Any]]:
    """The rows whose line, without its ending, has a SHA-256 divisible by 3; or the others."""
    return [
        json.loads(line)
        for line in path.read_bytes().splitlines()
        if line and (int(hashlib.sha256(line).hexdigest(), 16) % 3 == 0) == held_out
    ]
