- id: symdiscrim
  name: check formulas
  description: Stop a commit whose notes hold a refuted, invalid or undecided formula.
  entry: symdiscrim check --accept-tested
  language: python
  require_serial: true
  files: \.(md|markdown|qmd|[Rr]md|tex|ipynb)$
