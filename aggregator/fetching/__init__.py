"""When each source is fetched, the fetch itself, and how the source is doing."""
