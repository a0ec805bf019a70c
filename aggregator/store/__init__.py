"""Redis: key names, scripts, connections and the private server."""


class StoreError(Exception):
    """The store can't be used as it is set up."""
