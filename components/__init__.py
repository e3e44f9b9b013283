"""Everything that a person sees: figures, widgets, pages and commands."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs={"scene.notebook": ["show"]})
