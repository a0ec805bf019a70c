"""A server of jobwire's own, for people who have none."""
