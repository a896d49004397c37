"""From the relations of a page to verdicts and findings."""
