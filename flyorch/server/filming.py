"""Makes a video of some turns. A headless Chromium draws each frame with the pages' own code.

The browser's requests are answered in this process, so no port is opened and nothing leaves the machine.
"""

import base64
import io
import mimetypes
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image
from playwright.async_api import Error as BrowserError
from playwright.async_api import JSHandle, Route, async_playwright

from flyneural.progress import OnProgress
from flyorch.errors import FlyorchError
from flyorch.server.routing import Refusal, encode
from flyorch.server.site import BUILD, ExportedFeed
from flyorch.text import one_line
from flyrig import ASSETS

ORIGIN = "http://clip.localhost/"
PAGE = b'<!doctype html><html data-exported><link rel="stylesheet" href="static/app.css">'
OPEN_REEL = "async (order) => (await import('./static/film.js')).Reel.open('', order)"
X264 = {"crf": "19", "preset": "veryfast", "x264-params": "colorprim=bt709:transfer=bt709:colormatrix=bt709"}
CHROMIUMS = (
    *("chromium", "chromium-browser", "google-chrome", "microsoft-edge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)


@dataclass(frozen=True)
class Order:
    """This is `Order` of web/src/playback/reel.ts."""

    turns: list[int]
    """Each is the `seq` of the record that opens a turn."""
    shape: str
    size: int
    start: float
    seconds: float | None


def find_chromium(playwright: Any) -> str | None:
    """Return the browser that CHROMIUM names, or else Playwright's own, or else the machine's."""
    named = os.environ.get("CHROMIUM")
    candidates = [named] if named else [playwright.chromium.executable_path, *CHROMIUMS]
    return next(filter(None, map(shutil.which, candidates)), None)


def _content(feed: ExportedFeed, path: str) -> bytes:
    """Answer as an exported site would, though with the masks that a run's own folder needs."""
    folder, _, name = path.partition("/")
    if not folder:
        return PAGE
    if folder == "static":
        return (BUILD / name if (BUILD / name).is_file() else ASSETS / name).read_bytes()
    return encode(feed.answer(name.removesuffix(".bin"), masked=True))


async def _answer(feed: ExportedFeed, route: Route) -> None:
    path = route.request.url.removeprefix(ORIGIN)
    try:
        body = _content(feed, path)
    except Refusal:
        await route.fulfill(status=404)
    except Exception:
        await route.fulfill(status=500)  # or the page would wait for ever
        raise
    else:
        await route.fulfill(body=body, content_type=mimetypes.guess_type(path)[0] or "text/html")


@asynccontextmanager
async def open_reel(run_dir: Path, order: Order) -> AsyncIterator[JSHandle]:
    """Yield the browser's `Reel` of these turns."""
    feed = await ExportedFeed(run_dir).read()
    async with async_playwright() as playwright:
        if (program := find_chromium(playwright)) is None:
            raise FlyorchError(
                "A clip is drawn by Chromium or Chrome, and none was found. Install one, as with "
                "`playwright install chromium`, or set CHROMIUM to its program."
            )
        try:
            browser = await playwright.chromium.launch(
                executable_path=program, args=["--enable-unsafe-swiftshader"], handle_sigint=False
            )
            page = await browser.new_page(offline=True)
            await page.route("**/*", partial(_answer, feed))
            await page.goto(ORIGIN)
            yield await page.evaluate_handle(OPEN_REEL, asdict(order))
        except BrowserError as error:
            said = one_line(error.message.partition("\n")[0], 300)
            _, is_the_pages, cause = said.partition(": Error: ")
            cure = "Check that it starts and has memory to spare, or set CHROMIUM to another browser."
            raise FlyorchError(cause if is_the_pages else f"{program} failed ({said}). {cure}") from None


async def frame_of(reel: JSHandle, frame: int) -> Image.Image:
    address = await reel.evaluate("(reel, frame) => reel.paint(frame).toDataURL('image/jpeg', 0.95)", frame)
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))


async def film(run_dir: Path, order: Order, output: Path, on_progress: OnProgress) -> float:
    """Write an MP4 of H.264 and AAC, and return its length in seconds."""
    async with open_reel(run_dir, order) as reel:
        frames, rate, width, height = await reel.evaluate("(r) => [r.frames, r.rate, r.width, r.height]")
        sample_rate, samples = await reel.evaluate("(reel) => reel.encodedSound()")
        with av.open(output, "w", options={"movflags": "faststart"}) as file:
            video = file.add_stream("libx264", rate, X264, width=width, height=height, pix_fmt="yuv420p")
            assert isinstance(video, av.VideoStream)
            audio = file.add_stream("aac", sample_rate, layout="mono")
            wave = np.frombuffer(base64.b64decode(samples), "<f4")
            sound = av.AudioFrame.from_ndarray(wave[None], "fltp", "mono")
            sound.sample_rate, sound.pts = sample_rate, 0
            file.mux([*audio.encode(sound), *audio.encode()])
            for number in range(frames):
                frame = av.VideoFrame.from_ndarray(np.asarray(await frame_of(reel, number)))
                frame = frame.reformat(format="yuv420p", dst_colorspace="itu709", dst_color_range="MPEG")
                frame.pts = number
                file.mux(video.encode(frame))
                on_progress(number + 1, frames)
            file.mux(video.encode())
    return float(frames / rate)
