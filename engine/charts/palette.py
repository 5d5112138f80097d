"""The colours. All stay distinct under the common kinds of colour blindness, on light and on dark."""

import altair as alt

from ..grades import LETTERS

GRADE_COLOURS = ("#2b6cb0", "#8ec1e0", "#f0d27a", "#ee9150", "#c0342f")
GRADE_INKS = ("#ffffff", "#16202a", "#16202a", "#16202a", "#ffffff")  # for a letter on its colour
BETTER, WORSE = "#3f83c8", "#d9603b"
ACCENT = "#1b8a8f"
MUTED = "#8a939e"
INK = "currentColor"  # follows the theme
SERIES = ("#1b8a8f", "#d98a1f", "#8a6fd1", "#d1568c", "#6a9a2d", "#7a8594")


def grade_scale() -> alt.Scale:
    return alt.Scale(domain=list(LETTERS), range=list(GRADE_COLOURS))
