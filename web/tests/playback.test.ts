import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Listener } from "../src/api/source";
import type { Moment, StatusView } from "../src/api/types";
import { Library } from "../src/playback/library";
import { followLink } from "../src/playback/links";
import { Player } from "../src/playback/player";
import { type Beat, Timeline } from "../src/playback/timeline";
import { some } from "./support";

/** One turn lasts 8,400 ms with a brain and 6,100 ms without, before any typing. */
function moments(turns: number, brain: boolean): Moment[] {
  const window = brain ? { milliseconds: 200 } : null;
  const turn = {
    decision: { window, instruction: "fix" as const, reason: "random" },
    send: { sentence: "Fix it" },
    feedback: { window },
  };
  const phases = ["observe", "decide", "send", "answer", "test", "feedback"] as const;
  const all = ["start" as const, ...Array.from({ length: turns }, () => phases).flat(), "end" as const];
  const attempt = { basis: brain ? "frame" : "none", calls: 1 } as const;
  return all.map((phase, index) => some<Moment>({ index, phase, turn, attempt }));
}

function timelineOf(all: Moment[], timeline = new Timeline()): Timeline {
  for (const moment of all) timeline.add(moment);
  return timeline;
}

const starts = (beats: Beat[]) => beats.map(({ start }) => start);

test("a brain's windows last 50 ms a bin", () => {
  const timeline = timelineOf(moments(1, true));
  assert.deepEqual(starts(timeline.beats), [0, 0, 2500, 3500, 5300, 6200, 7400, 8400]);
  assert.equal(timeline.end, 9600);
});

test("a turn with no brain has no time set aside for bins", () => {
  assert.deepEqual(starts(timelineOf(moments(1, false)).beats), [0, 0, 600, 1600, 3400, 4300, 5500, 6100]);
});

test("a position belongs to the last beat that has begun", () => {
  const timeline = timelineOf(moments(2, true));
  const found = [-1, 0, 2499, 2500, 8399, 8400, 1e9].map((position) => timeline.at(position)?.moment.index);
  assert.deepEqual(found, [0, 1, 1, 2, 6, 7, 13]);
  assert.deepEqual(starts(timeline.turns), [0, 8400]);
  assert.deepEqual([new Timeline().at(0), new Timeline().end], [undefined, 0]);
});

test("the attempts keep the plan's order, and show nothing from later in the run", () => {
  const timeline = timelineOf([
    some<Moment>({
      index: 0,
      phase: "start",
      run: {
        attempts: [
          { name: "a", calls: 0 },
          { name: "b", calls: 0 },
        ],
      },
    }),
    some<Moment>({ index: 1, phase: "test", attempt: { name: "b", calls: 1 } }),
    some<Moment>({ index: 2, phase: "test", attempt: { name: "a", calls: 2 } }),
  ]);
  const shown = timeline.beats.map((beat) =>
    timeline.attemptsAt(beat).map(({ name, calls }) => name + calls),
  );
  assert.deepEqual(shown, [
    ["a0", "b0"],
    ["a0", "b1"],
    ["a2", "b1"],
  ]);
});

function played(context: TestContext, live: boolean, status: StatusView["status"], all = moments(3, true)) {
  // The player's tick never comes, so only its controls move it.
  Object.assign(globalThis, { window: { setInterval: () => 0 } });
  context.mock.method(performance, "now", () => 0);
  const listeners: Listener[] = [];
  const follow = (listener: Listener) => {
    listeners.push(listener);
    for (const moment of all) listener.moment(moment);
    return () => {};
  };
  const asked: string[] = [];
  const read = (address: string) => new Promise<Response>(() => asked.push(address));
  const player = new Player({ follow, read }, { live });
  const listener = listeners[0] as Listener;
  listener.status(some<StatusView>({ status }));
  return { player, listener, asked };
}

test("skipping goes to a turn's results while paused, and in play to its start", (context) => {
  const { player } = played(context, false, "completed");
  const skip = (from: number, direction: 1 | -1) => {
    player.seek(from);
    player.skipTurn(direction);
    return player.position.value;
  };
  assert.deepEqual(
    [skip(0, 1), skip(16_799, -1), skip(8399, -1), skip(16_799, 1)],
    [16_799, 8399, 8399, 26_400],
  );
  player.play();
  assert.deepEqual([skip(10_000, -1), skip(9000, -1), skip(0, -1)], [8400, 0, 0]);
  assert.deepEqual([skip(0, 1), skip(8400, 1), skip(16_800, 1)], [8400, 16_800, 26_400]);
});

test("a recording opens paused, stays within its ends, and plays again from the start", (context) => {
  const { player } = played(context, false, "completed");
  assert.deepEqual([player.position.value, player.playing.value, player.turnsBehind.value], [0, false, 2]);
  player.seek(1e9);
  assert.deepEqual([player.position.value, player.atEnd.value], [26_400, true]);
  player.play();
  assert.deepEqual([player.position.value, player.playing.value], [0, true]);
});

test("a live view joins at the latest turn, and starts over when the run does", (context) => {
  const { player, listener } = played(context, true, "running");
  assert.deepEqual([player.position.value, player.playing.value], [16_800, true]);
  listener.moment(some<Moment>({ index: 0, phase: "start" }));
  assert.deepEqual([player.position.value, player.end.value, player.timeline.beats.length], [0, 0, 1]);
});

test("a page that joins a run just begun fetches every turn at once, as the server may end with it", (context) => {
  const time = new Date().toISOString();
  const all = [1, 2, 3].map((number) =>
    some<Moment>({ index: number - 1, time, phase: "observe", turn: { frame: `frame ${number}` } }),
  );
  assert.deepEqual(played(context, true, "running", all).asked, ["frame 1", "frame 2", "frame 3"]);
  assert.deepEqual(played(context, false, "running", all).asked, []);
});

test("a run that has gone leaves nothing of itself on show", (context) => {
  const { player, listener } = played(context, true, "running");
  listener.emptied();
  assert.deepEqual([player.end.value, player.beat.value], [0, undefined]);
});

test("a link finds its moment however its plus sign was passed on, and says what is wrong otherwise", (context) => {
  const { player } = played(context, false, "completed");
  const follow = (hash: string, search = "") => {
    player.seek(0);
    return [followLink(player, { hash, search })?.slice(0, 30), player.position.value];
  };
  for (const plus of ["+", "%2B", "%2b", "%20"]) assert.deepEqual(follow(`#at=7${plus}250`), ["", 8650]);
  assert.deepEqual(follow(""), [undefined, 0]);
  assert.deepEqual(follow("#at=999"), ["This link points past the end ", 26_400]);
  assert.deepEqual(follow("#at=soon"), ["This link names no moment, so ", 0]);
  assert.deepEqual(follow("#at=7", "?id=other"), ["This link was made for another", 0]);
});

test("the library fetches once, and drops the least recently used of 400 but never the anatomy", () => {
  const asked: string[] = [];
  const read = (address: string) => new Promise<Response>(() => asked.push(address));
  const library = new Library({ read, follow: () => () => {} });
  library.anatomy();
  library.text("old");
  for (let turn = 0; turn < 400; turn++) {
    library.text("favourite");
    library.text(`turn ${turn}`);
  }
  library.anatomy();
  library.text("old");
  assert.deepEqual(
    asked.filter((address) => !address.startsWith("turn")),
    ["anatomy", "old", "favourite", "old"],
  );
});
