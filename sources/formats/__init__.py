"""Bytes to items: JSON, XML and feeds, and the values inside them."""
