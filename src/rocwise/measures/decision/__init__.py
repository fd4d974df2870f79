"""Decision curves: the net benefit of predicted risks."""
