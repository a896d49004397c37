"""The outcome of a relation whose names are not all declared."""
