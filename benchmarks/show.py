"""Measures the server and the pages against their targets, on the full-size synthetic stand-in.

python -m benchmarks.show [--data-dir DIR]
python -m benchmarks.show --reflex DIR     # all but the server's figures, on that prepared brain
"""

import argparse
import asyncio
import json
import platform
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from flyneural.prepare import prepare_standin
from flyorch.journal.records import RunResumed, RunStopped
from flyorch.journal.run import RunReader, RunWriter
from flyorch.server.app import PAGES
from flyorch.server.filming import find_chromium
from tests.server.stage import FLYORCH, serving, turns_of
from tests.web.looking import NAMELESS_RENDERER, into_window

WATCHERS = 50
PLAN = ("--task", "discount", "--backend", "local", "--conditions", "reflex", "--repeats", "10")
FLOOD_RECORDS = 10_000
NO_CHANGES = {"changed": [], "limits": []} | dict.fromkeys(["settings", "backend", "prices", "default_cap"])
STREAM = b"GET /api/runs/~attached/moments HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"

FRAME_SECONDS, CLIP_SECONDS = 6, 10
# The mean time between the page's frames, and between the desk's, while the first turn's window plays.
TIME_FRAMES = """async (seconds) => {
  const desk = () => Number(document.querySelector(".scene-desk canvas")?.dataset.frames);
  const [start, first] = [performance.now(), desk()];
  let frames = 0;
  for (; performance.now() < start + 1000 * seconds; frames++) await new Promise(requestAnimationFrame);
  return [frames, desk() - first].map((count) => (performance.now() - start) / count);
}"""


def start_run(run_dir, brain):
    command = [*FLYORCH, "run", "--run-dir", run_dir, "--data-dir", brain, *PLAN]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def run_seconds(run_dir):
    times = [datetime.fromisoformat(record.time) for record in RunReader(run_dir).records()]
    return (times[-1] - times[0]).total_seconds()


async def fetch(port, address):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(
        f"GET /api/runs/~attached/{address} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n".encode()
    )
    assert (await reader.read()).startswith(b"HTTP/1.1 200")
    writer.close()


async def watch(port, ready):
    """Return the delay of each moment after its record was stamped, which is before it is written and synced.

    A watcher also fetches every choice window at once, which is more than a page asks for.
    """
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(STREAM)
    await reader.readuntil(b'"absent"')
    await ready.wait()
    delays, fetches, phase = [], [], None
    while phase != "stop":
        line = await reader.readline()
        if line.startswith(b'data: {"index"'):
            arrived, moment = time.time(), json.loads(line[6:])
            assert moment["index"] == len(delays)
            delays.append(arrived - datetime.fromisoformat(moment["time"]).timestamp())
            if (phase := moment["phase"]) == "decide":
                fetches.append(asyncio.create_task(fetch(port, moment["turn"]["bins"])))
    writer.close()
    await asyncio.gather(*fetches)
    return delays


async def watch_a_run(port, run_dir, brain):
    ready = asyncio.Barrier(WATCHERS + 1)
    watchers = asyncio.gather(*(watch(port, ready) for _ in range(WATCHERS)))
    await ready.wait()
    with start_run(run_dir, brain):
        return np.concatenate(await watchers)


def stall(port):
    """Connect a watcher that asks for the stream and never reads it."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.connect(("127.0.0.1", port))
    connection.sendall(STREAM)
    return connection


def timed_run(folder, brain, stalled):
    run_dir = folder / "timed"
    with serving(folder, "--run-dir", run_dir) as server:
        connections = [stall(server.base_url.port) for _ in range(stalled)]
        start_run(run_dir, brain).wait()
        for connection in connections:
            connection.close()
    seconds = run_seconds(run_dir)
    shutil.rmtree(run_dir)
    return seconds


def stalled_memory(folder, finished):
    """Measure the server's growth over two floods, of which the first fills stalled watchers' sockets."""
    growth = {}
    for stalled in (0, WATCHERS):
        run_dir = shutil.copytree(finished, folder / f"flood-{stalled}")
        with serving(folder, "--run-dir", run_dir) as server, RunWriter(run_dir) as run:
            cursor = server.backlog()[1][-1]
            process = psutil.Process(server.process.pid)
            connections = [stall(server.base_url.port) for _ in range(stalled)]
            sizes = [process.memory_info().rss]
            for _ in range(2):
                for _ in range(FLOOD_RECORDS // 2):
                    run.append(RunResumed(software=run.state.started.software, **NO_CHANGES))
                    run.append(RunStopped(status="completed", reason="benchmark", message=None))
                cursor = server.backlog(cursor=cursor)[1][-1]
                sizes.append(process.memory_info().rss)
            growth[stalled] = np.diff(sizes) / 1e6
            for connection in connections:
                connection.close()
    return growth


def white_window(folder, brain):
    with serving(folder, "--lab", "--data-dir", brain) as server:
        server.change("/api/lab/decide", input="light")
        while not (turn := server.backlog("~lab")[0][-1]["turn"])["decision"]:
            time.sleep(0.2)
        return turn["decision"]["window"]["total_spikes"], len(
            server.get(f"/api/runs/~lab/{turn['bins']}").content
        )


def page_bytes(folder, run_dir):
    """Count what a browser with an empty cache has received three seconds after the first 3D view.

    The browser passes for one with a graphics card, which fetches the larger of the fly's two models.
    """
    sizes = {}
    with serving(folder, "--run-dir", run_dir) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(playwright), args=["--enable-unsafe-swiftshader"]
        )
        for path in PAGES:
            page, received = browser.new_page(), []
            page.add_init_script(NAMELESS_RENDERER)
            network = page.context.new_cdp_session(page)
            network.send("Network.enable")
            network.on(
                "Network.loadingFinished",
                lambda event, into=received: into.append(event["encodedDataLength"]),
            )
            page.goto(server.address + path)
            page.locator("canvas[data-frames], .lines table").first.wait_for(timeout=120_000)
            page.wait_for_timeout(3000)
            sizes[path] = sum(received)
            page.context.close()
    return sizes


def frame_times(folder, run_dir):
    """Return each page's median of three in milliseconds, drawn in software at 1440 by 900."""
    times = {}
    with serving(folder, "--run-dir", run_dir) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(playwright), args=["--enable-unsafe-swiftshader"]
        )
        for path, restart in {"/observatory": "Watch from the start", "/recording": "Play"}.items():
            samples = []
            for _ in range(3):
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.goto(f"{server.address}{path}#at=0")
                page.locator("canvas[data-frames]").first.wait_for(timeout=120_000)
                if path == "/recording":  # nothing but the fly moves while the turn's first line is read
                    into_window(page, turns_of(run_dir)[0], 0)
                page.get_by_role("button", name=restart, exact=True).dispatch_event("click")
                samples.append(page.evaluate(TIME_FRAMES, FRAME_SECONDS))
                page.context.close()
            times[path] = np.median(samples, axis=0)
    return times


def clip_seconds(folder, run_dir):
    """Time a stretch that has the race, the choice and some typing, with the browser's start."""
    cut = ("--turn", "1", "--start", "5", "--seconds", str(CLIP_SECONDS))
    command = [*FLYORCH, "clip", "--run-dir", run_dir, "--output", folder / "clip.mp4", *cut]
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def measure_server(folder, brain, run_dir, report):
    spikes, size = white_window(folder, brain)
    figure = f"{size / 1e3:.0f} kB for {spikes:,} spikes"
    report("Bins (600 kB for 400,000 spikes)", figure, size * 400_000 / spikes <= 600_000)

    pairs = [[timed_run(folder, brain, stalled) for stalled in (0, WATCHERS)] for _ in range(3)]
    alone, watched = np.median(pairs, axis=0)
    figure = f"{alone:.1f} s with none, {watched:.1f} s with {WATCHERS} (medians of 3)"
    report("The run with stalled watchers (within 10%)", figure, watched < alone * 1.1)

    growth = stalled_memory(folder, run_dir)
    figure = "; ".join(f"{first:.1f} then {second:.1f} MB with {n}" for n, (first, second) in growth.items())
    name = f"Server growth for each {FLOOD_RECORDS:,} records, by stalled watchers (the second alike)"
    report(name, figure, growth[WATCHERS][1] < growth[0][1] + 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data-dir", type=Path, help="where to keep the stand-in; default: a temporary folder"
    )
    parser.add_argument(
        "--reflex", type=Path, metavar="DIR", help="a prepared brain to run `reflex` on instead"
    )
    arguments, missed = parser.parse_args(), []

    def report(name, figure, met=True):
        print(f"{name}: {figure}{'' if met else '  MISSED'}", flush=True)
        missed.extend([] if met else [name])

    print(f"{platform.machine()}, {psutil.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        brain, run_dir = (
            (arguments.reflex or arguments.data_dir or folder / "brain").absolute(),
            folder / "run",
        )
        if not arguments.reflex:
            prepare_standin(brain)

        with serving(folder, "--run-dir", run_dir) as server:
            delays = 1000 * asyncio.run(watch_a_run(server.base_url.port, run_dir, brain))
        median, late, worst = np.percentile(delays, [50, 95, 100])
        figure = (
            f"median {median:.0f} ms, 95th percentile {late:.0f} ms, worst {worst:.0f} ms, of {len(delays):,}"
        )
        report(f"Journal to {WATCHERS} watchers (150 ms at the 95th percentile)", figure, late < 150)
        for path, size in page_bytes(folder, run_dir).items():
            report(f"First load of {path} (2.5 MB)", f"{size / 1e6:.2f} MB", size < 2.5e6)
        for path, (page, desk) in frame_times(folder, run_dir).items():
            figure = f"{page:.0f} ms" + ("" if np.isnan(desk) else f", and {desk:.0f} ms for the desk")
            report(f"A frame of {path} (30 ms)", figure, page <= 30)
        report(f"A clip of {CLIP_SECONDS} s at 1280x720", f"{clip_seconds(folder, run_dir):.0f} s")
        if not arguments.reflex:
            measure_server(folder, brain, run_dir, report)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
