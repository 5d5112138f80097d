"""Thirty clients each move a dial once a second while two more train: python -m benchmarks.room [--minutes 10]

The clients speak Streamlit's own protocol over loopback, repeating the messages that a real browser sent.
"""

import argparse
import asyncio
import itertools
import json
import random
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from .peers import OURS, PLAIN, Peer, warm
from .serving import Server, launch_chromium

CLIENTS = 30
TRAINERS = 2
PLAIN_MINUTES = 1.0  # its queue is steady by then
PATIENCE_SECONDS = 120


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    errors: int = 0
    trained: int = 0
    megabytes: list[float] = field(default_factory=list)


def recorded(peer: Peer, server: Server) -> tuple[BackMsg, BackMsg]:
    """What a browser sends to open the page, and to move the first dial."""
    sent: list[BackMsg] = []
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.on(
            "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(BackMsg.FromString(frame)))
        )
        page.goto(f"{server.url}/{peer.path}")
        page.wait_for_selector('[data-testid="stVegaLiteChart"] svg')
        page.get_by_role("slider", name="Political risk").press("ArrowRight")
        page.wait_for_timeout(2_000)
    reruns = [message for message in sent if message.HasField("rerun_script")]
    for message in reruns:
        del message.rerun_script.cached_message_hashes[:]
    return reruns[0], reruns[-1]


def moved(template: BackMsg, value: float, ticket: str) -> bytes:
    message = BackMsg.FromString(template.SerializeToString())
    for widget in message.rerun_script.widget_states.widgets:
        if widget.HasField("json_trigger_value"):
            events = json.loads(widget.json_trigger_value)
            events[0]["value"]["values"]["political_risk"], events[0]["value"]["ticket"] = value, ticket
            widget.json_trigger_value = json.dumps(events)
        elif widget.HasField("double_array_value"):
            widget.double_array_value.data[0] = value
            break
    return bytes(message.SerializeToString())


async def answer(socket: ClientConnection, request: bytes) -> bytes:
    """Everything that the server sends until its run ends."""
    await socket.send(request)
    received = []
    async with asyncio.timeout(PATIENCE_SECONDS):
        while True:
            received.append(frame := await socket.recv(decode=False))
            message = ForwardMsg.FromString(frame)
            if message.delta.new_element.HasField("exception"):
                raise RuntimeError("the page raised an exception")
            if message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return b"".join(received)


def visit(server: Server) -> connect:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(
        address,
        subprotocols=[Subprotocol("streamlit")],
        max_size=None,
        ping_interval=None,
        open_timeout=PATIENCE_SECONDS,
        proxy=None,
    )


async def mover(peer: Peer, socket: ClientConnection, template: BackMsg, seed: int, end: float, tally: Tally) -> None:
    rng = random.Random(seed)
    await asyncio.sleep(rng.random())
    while (began := time.monotonic()) < end:
        ticket = f"ticket-{rng.random()}"
        try:
            reply = await answer(socket, moved(template, rng.randint(10, 100) / 10, ticket))
        except (TimeoutError, RuntimeError):
            tally.errors += 1
            continue
        tally.errors += (ticket.encode() if peer is OURS else b"Grade ") not in reply
        tally.waits.append(time.monotonic() - began)
        await asyncio.sleep(began + 1 - time.monotonic())


async def trainer(peer: Peer, server: Server, opening: BackMsg, first_seed: int, end: float, tally: Tally) -> None:
    async with visit(server) as socket:
        for seed in itertools.count(first_seed, TRAINERS):
            message = BackMsg.FromString(opening.SerializeToString())
            message.rerun_script.query_string = urlencode(
                {"settings": json.dumps({"seed": seed})} if peer is OURS else {"seed": seed}
            )
            message.rerun_script.is_history_navigation = True  # or an open page keeps its own settings
            for asked in itertools.count():
                reply = await answer(socket, message.SerializeToString())
                if time.monotonic() >= end:
                    return
                if b"Retraining" not in reply and b"being trained" not in reply:
                    if peer is OURS and not asked:
                        raise RuntimeError("a new seed started no training")
                    break
                message.rerun_script.is_history_navigation = False
                await asyncio.sleep(1)
            tally.trained += 1


async def weigher(server: Server, end: float, tally: Tally) -> None:
    root = psutil.Process(server.process.pid)
    while time.monotonic() < end:
        await asyncio.sleep(5)
        tally.megabytes.append(
            sum(process.memory_info().rss for process in (root, *root.children(recursive=True))) / 2**20
        )


async def crowd(peer: Peer, server: Server, opening: BackMsg, move: BackMsg, minutes: float) -> Tally:
    tally, sockets = Tally(), []
    for _ in range(CLIENTS):
        sockets.append(await visit(server))
        await answer(sockets[-1], opening.SerializeToString())
    end, first_seed = time.monotonic() + 60 * minutes, 1 if peer is OURS else 10**6
    beside = [
        asyncio.create_task(trainer(peer, server, opening, first_seed + number, end, tally))
        for number in range(TRAINERS)
    ]
    await asyncio.gather(
        weigher(server, end, tally),
        *(mover(peer, socket, move, seed, end, tally) for seed, socket in enumerate(sockets)),
    )
    for task in beside:
        task.cancel()
    tally.errors += sum(
        isinstance(outcome, RuntimeError) for outcome in await asyncio.gather(*beside, return_exceptions=True)
    )
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=1.0)
    minutes = min(parser.parse_args().minutes, 30)
    print(
        "| Page | Moves | Errors | Models trained | Median wait, ms | 95th percentile, ms | Memory by fifth of the run, MB |\n|---|--:|--:|--:|--:|--:|---|"
    )
    slowest = []
    with tempfile.TemporaryDirectory() as folder:
        warm(home := Path(folder))
        for peer, length in ((OURS, minutes), (PLAIN, min(minutes, PLAIN_MINUTES))):
            with peer.serve(home) as server:
                tally = asyncio.run(crowd(peer, server, *recorded(peer, server), length))
            middle, slow = 1e3 * np.percentile(tally.waits, [50, 95])
            memory = ", ".join(f"{part.max():.0f}" for part in np.array_split(tally.megabytes, 5) if part.size)
            print(
                f"| {peer.name} | {len(tally.waits):,} | {tally.errors} | {tally.trained} | {middle:,.0f} | {slow:,.0f} | {memory} |",
                flush=True,
            )
            slowest.append(slow)
    print(f"\nThe 95th percentile wait is {slowest[1] / slowest[0]:.0f} times shorter.")


if __name__ == "__main__":
    main()
