"""Pages, feeds, the JSON API and the static export."""
