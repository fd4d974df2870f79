"""Turning results into descriptions of charts, which `rocwise.plot` draws."""
