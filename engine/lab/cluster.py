"""The same runs on a Dask cluster. Its workers need this version of RiskDial, and no shared disk."""

import sys
from collections.abc import Callable, Generator
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from pydantic import TypeAdapter
from threadpoolctl import threadpool_limits

from ..cache import code_digest
from ..errors import InputError
from ..folders import ROOT
from .methods import parse_method, spell
from .trial import Call, Ground, Trial, run_trial

CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_GROUND: TypeAdapter[Ground] = TypeAdapter(Ground)


def on_cluster(work: list[tuple[int, Call]], scheduler: str) -> Generator[tuple[int, Trial], None, None]:
    """Results in the order in which they end. Dask gives a lost worker's runs to the others."""
    try:
        import distributed
    except ImportError as error:
        raise InputError("A scheduler needs Dask. Install it with: pip install dask[distributed]") from error
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError("Cannot reach a Dask scheduler at {address}.", address=scheduler) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            # The rows travel once, as a task: scattered data would be lost with the worker that held it.
            grounds = {id(call[0]): call[0] for _, call in work}
            sent = {key: client.submit(str, ground.model_dump_json(), pure=False) for key, ground in grounds.items()}
            task = _portable_task()
            places = {
                client.submit(task, sent[id(ground)], spell(method), *rest, pure=False, priority=-place): place
                for place, (ground, method, *rest) in work
            }
            for future in distributed.as_completed(places, loop=client.loop):  # type: ignore[no-untyped-call]
                if (answer := future.result()) is None:
                    raise InputError(
                        "A Dask worker has another version of RiskDial or of its libraries, so its results would differ."
                    )
                yield places[future], Trial.model_validate_json(answer)
        except InputError:
            raise
        except Exception as error:  # a cluster fails in many ways: no workers, no RiskDial on them, a lost scheduler
            raise InputError(
                "The Dask cluster could not finish: {cause}. Finished runs are kept, so the same command resumes.",
                cause=str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__,
            ) from error


def _portable_task() -> Callable[..., Any]:
    """A closure travels by value and its arguments as text, so the package may have either of its names over there."""
    code, checkout = code_digest(), str(ROOT)

    def riskdial_trial(*arguments: Any) -> Any:
        if checkout not in sys.path and not find_spec("riskdial"):
            sys.path.append(checkout)  # for a worker that was started in another folder of this machine
        package = "riskdial.engine" if find_spec("riskdial") else "engine"
        return import_module(f"{package}.lab.cluster").remote_trial(code, *arguments)

    return riskdial_trial


def remote_trial(code: str, ground: str, method: str, seed: int, evaluations: int) -> str | None:
    """Runs on a worker. None if its code differs from the caller's."""
    if code != code_digest():
        return None
    threadpool_limits(1)  # for good: other threads of this worker are in the middle of their runs
    return run_trial(_GROUND.validate_json(ground), parse_method(method), seed, evaluations).model_dump_json()
