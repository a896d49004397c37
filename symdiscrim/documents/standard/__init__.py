"""Compares definitions and rules with the standard formulas. It gives warnings, and never a verdict."""
