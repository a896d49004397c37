"""What the undeclared names of a page stand for, and the context lines that say so."""
