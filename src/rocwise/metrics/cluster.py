"""scikit-learn's own ``sklearn.metrics.cluster``."""

from rocwise.metrics.forwarding import forward

__getattr__, __dir__ = forward("sklearn.metrics.cluster")
