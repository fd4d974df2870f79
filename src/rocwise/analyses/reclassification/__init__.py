"""How a new model moves predicted risks: NRI and IDI."""
