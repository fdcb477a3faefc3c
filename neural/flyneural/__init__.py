"""A spiking simulation of a whole fly nervous system. docs/library.md describes this interface.

The names in `__init__.pyi` load on first use, so that an import costs nothing and playback needs no compiler.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
