"""Leading a network to consensus: the rate, the ways to allocate leadership, and the time course."""
