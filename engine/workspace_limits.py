"""How much one owner may ask of the machine."""

import math
from dataclasses import dataclass

LOCAL = "local"  # the owner who sits at the machine, in its browser or on its command line


@dataclass(frozen=True)
class Allowance:
    upload_bytes: float = math.inf  # of one file
    rows: float = math.inf  # of one table
    tables: float = math.inf
    scenarios: float = math.inf
    stored_bytes: float = math.inf  # of tables and models together
    job_seconds: float = math.inf  # of one training or other background job


GUEST = Allowance(upload_bytes=10 * 2**20, rows=20_000, tables=5, scenarios=50, stored_bytes=30 * 2**20, job_seconds=60)
ALL_GUESTS_BYTES = 2 * 2**30  # anyone can clear a cookie and come back as a new guest


def allowance(owner: str) -> Allowance:
    return Allowance() if owner == LOCAL else GUEST


def upload_megabytes(owner: str) -> int | None:
    """None where only the server's own limit holds."""
    return None if owner == LOCAL else round(GUEST.upload_bytes / 2**20)
