"""From a relation on a page to a statement and its context, by what the page says of its names."""
