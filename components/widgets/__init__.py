"""The parts that pages are made of. A widget is created once, at import, and registers its own callbacks."""
