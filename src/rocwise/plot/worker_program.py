"""The program that `Workers` starts: it draws each chart that it reads, until there is no more."""

import gc
import os
import pickle
import sys

from rocwise.i18n import language


def main() -> None:
    """Any error ends the program, and so leaves its charts to the command."""
    gc.set_threshold(30_000)
    from rocwise.plot.export import Drawing

    while True:
        try:
            chart, style, formats, code = pickle.load(sys.stdin.buffer)
        except EOFError:
            os._exit(0)  # the command waits for this, and there is nothing to clean up
        drawing = Drawing(chart, style)
        with language(code):
            drawing.make(formats)
        # Pickled twice, so that the thread which waits for it need not import matplotlib.
        pickle.dump(pickle.dumps(drawing.drawn), sys.stdout.buffer)
        sys.stdout.buffer.flush()
