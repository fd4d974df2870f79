"""Results turned into charts, which `rocwise.plot` draws."""
