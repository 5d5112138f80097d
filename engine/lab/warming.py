"""What the lab's page opens on, computed ahead of a presentation."""

from ..progress import SILENT, Progress
from ..tables.dataset import simulated
from .plan import USUAL
from .preparation import prepare_course
from .runner import run_all
from .sweep import Sweep, axis_choices


def warm_lab(progress: Progress = SILENT) -> None:
    """The opening comparison and its first heat map."""
    course, first = prepare_course(USUAL.on, simulated(USUAL.on), USUAL.rows), USUAL.methods[0]
    calls = [call for method in USUAL.methods for call in USUAL.calls(course, method)]
    sweep = Sweep(first, *axis_choices(first)[:2])
    run_all([*calls, *sweep.calls(course, USUAL).values()], progress=progress)
