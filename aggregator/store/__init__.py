"""Redis: key names, scripts, connections and the private server."""
