"""How well predicted risks match the outcomes."""
