"""The outside world in, postings out."""
