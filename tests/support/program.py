"""jobwire as its users run it: a process with a config file."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.children import start_child

_GUARD = Path(__file__).parent / "site"


class Program:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.env = {
            name: value
            for name, value in os.environ.items()
            if name != "REDIS_URL" and not name.lower().endswith("_proxy")
        } | {"PYTHONPATH": str(_GUARD), **variables}
        self._started = []
        self.configure("")

    def configure(self, text):
        draft = self.folder / "config.toml.draft"
        draft.write_text(text)
        draft.replace(self.folder / "config.toml")

    def __call__(self, *args, exits=0):
        """Run a command to its end, and check its exit status unless `exits` is None."""
        result = subprocess.run(self._command(args), capture_output=True, **self._options())
        assert "Traceback" not in result.stderr, result.stderr
        assert exits in (None, result.returncode), (result.returncode, result.stderr)
        return result

    def start(self, *args):
        """Start a command. `process.out` and `process.log` are the files that it writes to."""
        out, log = (self.folder / f"{len(self._started)}.{kind}" for kind in ("out", "log"))
        with out.open("w") as stdout, log.open("w") as stderr:
            process = start_child(
                self._command(args), stdout=stdout, stderr=stderr, **self._options()
            )
        process.out, process.log = out, log
        self._started.append(process)
        return process

    def jobs(self, *query):
        return [json.loads(line) for line in self("list", "--json", *query).stdout.splitlines()]

    def status(self):
        return json.loads(self("status", "--json").stdout)

    def _command(self, args):
        return [sys.executable, "-m", "jobwire", *map(str, args)]

    def _options(self):
        return {"cwd": self.folder, "env": self.env, "text": True, "stdin": subprocess.DEVNULL}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.terminate()
        for process in self._started:
            try:
                process.wait(20)
            finally:
                process.kill()
