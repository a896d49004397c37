"""What a page says, before anything is tried: its lines, names, shapes, facts, definitions and roles."""
