"""Everything that a person sees: figures, widgets, pages and commands."""
