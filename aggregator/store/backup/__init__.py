"""Copying a board to a file, and back onto any supported server."""
