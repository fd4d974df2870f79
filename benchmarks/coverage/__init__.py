"""Do 95% intervals cover 95%, and do 5% tests reject 5%? See docs/coverage/README.md.

A topic is a module of this package with a list ``METHODS`` of `study.Method`.
"""
