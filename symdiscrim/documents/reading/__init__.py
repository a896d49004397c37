"""From a file to its context lines and chains of relations, each character with its place."""
