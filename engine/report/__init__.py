"""One self-contained page about a scenario, to send round or to print."""

from .page import html_report

__all__ = ["html_report"]
