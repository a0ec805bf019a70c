"""Members of the board: accounts, follows, posts and timelines."""
