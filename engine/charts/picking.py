"""Marks that tell the page which row was clicked."""

import altair as alt

PICKED = "picked"


def pick(marks: alt.Chart) -> alt.Chart:
    """The marks' data needs a field named "row"."""
    return marks.add_params(alt.selection_point(PICKED, fields=["row"], toggle=False))
