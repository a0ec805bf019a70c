"""From a posting to a job: description, salary, place and tags, as pure functions."""
