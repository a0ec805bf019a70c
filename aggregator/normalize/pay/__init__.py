"""Reading what a job pays. `reading` is the way in."""
