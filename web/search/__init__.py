"""The query language on a tantivy index, with a count for each filter."""
