"""Logs on stderr, for people or as JSON lines."""

import json
import logging
from datetime import UTC, datetime

_OURS = ("sources", "aggregator", "publisher", "web", "jobwire")
_CONTROLS = dict.fromkeys((*range(32), *range(127, 160)), " ")


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        level = "" if record.levelno <= logging.INFO else f"{record.levelname.lower()}: "
        # A message may quote a feed, which must not forge lines or steer the terminal.
        message = record.message.translate(_CONTROLS)
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')}  {level}{message}"


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)


FORMATS = {"text": _Text, "json": _Json}


def start_logging(format: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(FORMATS[format]())
    # Libraries stay at WARNING: below it httpx logs whole URLs, and some of those are secrets.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in _OURS:
        logging.getLogger(package).setLevel(logging.INFO)
