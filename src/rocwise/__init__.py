"""ROC, precision-recall and cut-off analysis, with an interval for every number."""

import lazy_loader

from rocwise import forks  # noqa: F401 (it must watch for forks from the start)

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
