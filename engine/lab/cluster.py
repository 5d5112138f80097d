"""The same runs on a Dask cluster. Its workers need this version of RiskDial, and no shared disk."""

from collections.abc import Generator
from typing import Any

from threadpoolctl import threadpool_limits

from ..cache import code_digest
from ..errors import InputError
from ..optimizers.run import Method
from .trial import Call, Ground, Trial, numbered_trial

CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


def on_cluster(work: list[tuple[int, Call]], scheduler: str) -> Generator[tuple[int, Trial], None, None]:
    """Results in the order in which they end. Dask gives a lost worker's runs to the others."""
    try:
        import distributed
    except ImportError as error:
        raise InputError("A scheduler needs Dask. Install it with: pip install dask[distributed]") from error
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError("Cannot reach a Dask scheduler at {address}.", address=scheduler) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            # The rows travel once, as a task: scattered data would be lost with the worker that held it.
            grounds = {id(call[0]): call[0] for _, call in work}
            sent = {key: client.submit(_unchanged, ground, pure=False) for key, ground in grounds.items()}
            futures = [
                client.submit(_remote_trial, code_digest(), place, sent[id(ground)], *rest, pure=False, priority=-place)
                for place, (ground, *rest) in work
            ]
            for future in distributed.as_completed(futures, loop=client.loop):
                yield future.result()
        except InputError:
            raise
        except Exception as error:  # a cluster fails in many ways: no workers, no RiskDial on them, a lost scheduler
            raise InputError(
                "The Dask cluster could not finish: {cause}. Finished runs are kept, so the same command resumes.",
                cause=str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__,
            ) from error


def _unchanged(ground: Ground) -> Any:
    return ground


def _remote_trial(
    code: str, place: int, ground: Ground, method: Method, seed: int, evaluations: int
) -> tuple[int, Trial]:
    if code != code_digest():
        raise InputError(
            "A Dask worker has another version of RiskDial or of its libraries, so its results would differ."
        )
    threadpool_limits(1)  # for good: other threads of this worker are in the middle of their runs
    return numbered_trial(place, (ground, method, seed, evaluations))
