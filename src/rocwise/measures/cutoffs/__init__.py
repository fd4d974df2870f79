"""Choosing a cut-off, and measuring one."""
