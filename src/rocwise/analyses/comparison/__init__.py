"""Tests between scores, and between groups."""
