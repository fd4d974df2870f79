"""Classifiers that give only labels."""
