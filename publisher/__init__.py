"""New jobs out, to each channel once."""
