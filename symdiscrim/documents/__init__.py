"""Checks the formulas of documents: finds them, tells claims from definitions, and infers what is undeclared."""
