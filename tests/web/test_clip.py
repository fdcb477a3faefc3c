"""`flyorch clip` with the real browser and encoder, and the story that it tells."""

import asyncio
import signal
from pathlib import Path

import av
import numpy as np
import psutil
import pytest

from flyorch.errors import FlyorchError
from flyorch.journal.run import RunReader
from flyorch.server.filming import Order, open_reel
from flyorch.server.site import ExportedFeed
from flyorch.server.story import turns_to_film
from tests.server.stage import SECRET, turns_of
from tests.support.fake import OPENCODE, failing
from tests.support.plans import CASES, SHARED, case, word_project
from tests.support.running import wait_until

pytestmark = pytest.mark.slow
# Notes what is written on any canvas, and paints a frame every two seconds.
READ_FRAMES = """(reel) => {
  const [written, { fillText }] = [new Set(), CanvasRenderingContext2D.prototype];
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    written.add(text);
    fillText.call(this, text, ...place);
  };
  for (let frame = reel.frames - 1; frame >= 0; frame -= 60) reel.paint(frame);
  return [...written].join(" ");
}"""


def test_a_clip_of_an_archive_has_every_frame_and_each_tap_on_time(theatre, reflex_run, tmp_path):
    theatre("pack", "--run-dir", reflex_run, "--output", "run.flyrec").expect(0)
    # In this turn the typing starts after 6.06 s.
    cut = ("--attempt", "random-1", "--turn", 1, "--start", 5.76, "--seconds", 1, "--size", 145)
    done = theatre("clip", "--run-dir", "run.flyrec", "--output", "new/story.mp4", *cut).expect(0)
    assert done.stdout == "Wrote new/story.mp4: turn 1 of random-1, in 1.0 s.\n" and "30 of 30" in done.stderr
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["story.mp4"]
    with av.open(tmp_path / "new/story.mp4") as clip:
        assert [stream.codec_context.name for stream in clip.streams] == ["h264", "aac"]
        frames = list(clip.decode(video=0))
        clip.seek(0)
        sound = np.concatenate([part.to_ndarray()[0] for part in clip.decode(audio=0) if part.time >= 0])
    assert [frame.time for frame in frames] == pytest.approx(np.arange(30) / 30)
    pictures = np.array([frame.to_ndarray(format="gray") for frame in frames], int)
    assert pictures.shape == (30, 146, 258)
    assert np.abs(np.diff(pictures[10:, 30:110, :125], axis=0)).max(axis=(1, 2)).min() > 10
    loud = np.flatnonzero(np.abs(sound) > 0.02) / 48_000
    assert loud[0] == pytest.approx(0.3 + 0.12, abs=0.02) and loud[-1] > 0.9


def test_a_clip_tells_its_turn_and_shows_no_secret(recorded):
    async def read():
        order = Order([turns_of(recorded)[0].observed.seq], "upright", 144, 0, None)
        async with open_reel(recorded, order) as reel:
            return await reel.evaluate(READ_FRAMES)

    written = asyncio.run(read())
    for said in (
        "The work began with",
        "shown that as a picture",
        "The fly picks",
        "A synthetic stand-in",
        "[secret]",
    ):
        assert said in written
    assert SECRET[:12] not in written and "/home/ada" not in written


def test_ctrl_c_leaves_no_process_and_keeps_the_earlier_clip(theatre, reflex_run, tmp_path):
    (tmp_path / "story.mp4").write_text("earlier")
    process = theatre.start("clip", "--run-dir", reflex_run, "--size", 144)
    wait_until(lambda: "Drawing" in Path(process.output.name, "stderr").read_text())
    started = psutil.Process(process.pid).children(recursive=True)
    psutil.Process(process.pid).send_signal(signal.SIGINT)
    assert "no clip was written" in theatre.finish(process).expect(130).stderr
    assert len(started) > 2
    wait_until(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in started))
    assert (tmp_path / "story.mp4").read_text() == "earlier" and not list(tmp_path.glob(".draft*"))


def test_what_cannot_be_filmed_is_refused_with_the_cure(theatre, reflex_run, tmp_path):
    for flags, variables, cure in [
        (("--output", "story.gif"), {}, "ends in .mp4"),
        (("--turn", 9), {}, "a number from 1 to 3"),
        (("--attempt", "rule-1"), {}, "Give one of reflex-1, mushroom-1"),
        ((), {"CHROMIUM": "no-such-browser"}, "playwright install chromium"),
    ]:
        assert cure in theatre("clip", "--run-dir", reflex_run, *flags, **variables).expect(1).stderr
    assert not list(tmp_path.glob("*.mp4"))


def test_the_highlights_are_of_the_attempt_with_most_to_see_and_of_finished_turns(reflex_run):
    state = RunReader(reflex_run).catch_up().state

    def chosen(is_running=False, name=None, number=None):
        return [
            (turn.observed.attempt, turn.number) for turn in turns_to_film(state, is_running, name, number)
        ]

    assert chosen() == [("reflex-1", 1), ("reflex-1", 2), ("reflex-1", 3)]
    assert chosen(number=2) == [("reflex-1", 2)] and chosen(name="frozen-1", number=1) == [("frozen-1", 1)]
    state.attempts[1:] = []
    state.attempts[0].turns[1:] = []
    state.attempts[0].turns[0].committed = None
    assert chosen() == [("reflex-1", 1)]
    with pytest.raises(FlyorchError, match="finished no turn"):
        chosen(is_running=True)


def situations(run_dir):
    feed = ExportedFeed(run_dir)
    asyncio.run(feed.refresh())
    return [moment.turn.situation for moment in feed.moments if moment.phase == "observe"]


def test_each_turn_opens_on_the_event_that_it_answers(reflex_run):
    assert situations(reflex_run)[:3] == [
        "The work began with 4 of 5 tests failing.",
        "The last Fix broke 1 test, leaving 5 of 5 tests failing.",
        "The agent looked for the cause, leaving 5 of 5 tests failing. This is the last call.",
    ]


def test_the_events_of_a_goal_are_told_with_its_own_tests_counted(theatre, tmp_path):
    proves, solves = {"write": {CASES: case("base") + case("ant")}}, {"write": {SHARED: "base=ant\n"}}
    theatre.fake_agent().script(
        send1=proves, send3=failing("status 400"), send4=solves, always={"say": "Nothing."}
    )
    theatre.folder = word_project(tmp_path / "shop", challenge=True)
    theatre(
        "run", "--goal", "Add an ant.", "--run-dir", tmp_path / "run", "--max-calls", 6, *OPENCODE
    ).expect(0)
    assert situations(tmp_path / "run") == [
        "The work began with no test for the goal.",
        "The agent wrote a test of the goal, leaving 1 of 2 tests failing.",
        "Two Fixes in a row gained nothing, leaving 1 of 2 tests failing.",
        "The agent's call ended with an error, leaving 1 of 2 tests failing.",
        "The last Fix mended 1 test, leaving every test passing and a patch to challenge.",
    ]
