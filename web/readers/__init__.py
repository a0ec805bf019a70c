"""The members' pages. They exist only with `[readers] enabled = true`."""

from web.readers.routes import Readers

__all__ = ["Readers"]
