"""How long work reports to whoever waits for it, and learns that nobody does."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from .i18n import Text
from .records import Record

Curve = list[tuple[float, float]]


class Update(Record):
    share: float = 0.0
    stage: Text = Text()
    curve: Curve | None = None  # (evaluations, best error) so far


@dataclass(frozen=True)
class Progress:
    """Call it with the share done, as often as you like. The listener cancels by raising `Cancelled`."""

    listener: Callable[[float, Text, Curve | None], None] | None = None
    start: float = 0.0
    end: float = 1.0
    stage: Text = Text()
    draws: bool = True

    def __call__(self, share: float, curve: Curve | None = None) -> None:
        if self.listener:
            self.listener(self._overall(share), self.stage, curve if self.draws else None)

    def part(self, start: float, end: float, stage: Text | None = None, *, draws: bool = True) -> "Progress":
        """The progress of a step that takes this stretch of the work. With `draws=False` its curve is not shown."""
        return replace(
            self,
            start=self._overall(start),
            end=self._overall(end),
            stage=stage or self.stage,
            draws=self.draws and draws,
        )

    def _overall(self, share: float) -> float:
        return self.start + min(share, 1.0) * (self.end - self.start)


SILENT = Progress()
