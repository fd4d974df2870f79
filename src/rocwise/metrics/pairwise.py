"""scikit-learn's own ``sklearn.metrics.pairwise``."""

from rocwise.metrics.forwarding import forward

__getattr__, __dir__ = forward("sklearn.metrics.pairwise")
