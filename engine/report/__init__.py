"""One self-contained page about a scenario, to send round or to print."""

from .page import html_report
from .row import report_row

__all__ = ["html_report", "report_row"]
