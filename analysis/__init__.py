"""Who leads a network, and how it divides.

>>> from analysis import find_communities, generate
>>> find_communities(generate("knnr", nodes=100, k=10)).community.shape
(100,)
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
