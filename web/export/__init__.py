"""The site as static files."""

from web.export.site import export

__all__ = ["export"]
