import { effect, signal, useSignal } from "@preact/signals";
import { getJson, messageOf, post } from "../api/http";
import { ServerSource } from "../api/source";
import type { ServerView, TokenView } from "../api/types";
import { Board } from "../panels/board";
import { Following, Labels, RunNotice, Steps } from "../panels/status";
import { Player } from "../playback/player";
import { Show } from "../playback/show";
import { Icon } from "../ui/icon";
import { Notice, Switch } from "../ui/parts";
import { Shell } from "../ui/shell";

const LAB = "~lab";
const NO_RUN =
  "No run is attached. Watch one with `flyorch demo` or `flyorch serve --run-dir DIR`, " +
  "or try single decisions with `flyorch serve --lab`.";
const INPUTS: [string, object][] = [
  ...[0, 1, 2, 3, 4, 5].map((passed): [string, object] => [
    `${passed} of 5 tests pass`,
    { input: "tests", passed },
  ]),
  ["Dark", { input: "dark" }],
  ["Light", { input: "light" }],
];

function LabControls({ player }: { player: Player }) {
  const chosen = useSignal(1);
  const problem = useSignal("");
  const ask = async (action: string, body?: object) => {
    problem.value = "";
    try {
      const { token } = await getJson<TokenView>("api/token");
      player.seek(player.timeline.end);
      await post(`api/lab/${action}`, token, body);
    } catch (error) {
      problem.value = messageOf(error);
    }
  };
  const running = player.running.value;
  return (
    <div class="row">
      <select
        aria-label="What the eye sees"
        value={chosen.value}
        onChange={(event) => {
          chosen.value = event.currentTarget.selectedIndex;
        }}
      >
        {INPUTS.map(([name], index) => (
          <option key={name} value={index}>
            {name}
          </option>
        ))}
      </select>
      <button
        type="button"
        class="primary"
        disabled={running || !player.run.value}
        onClick={() => ask("decide", INPUTS[chosen.value]?.[1])}
      >
        <Icon name="play" />
        Run one decision
      </button>
      <button type="button" disabled={!running} onClick={() => ask("cancel")}>
        <Icon name="cancel" />
        Cancel
      </button>
      <span class={problem.value ? "problem" : "muted"} role="status">
        {problem.value ||
          (player.lost.value
            ? "Connection lost, retrying."
            : "From rest, with frozen weights. No agent is called.")}
      </span>
    </div>
  );
}

export async function observatory(server: ServerView) {
  const live = signal(server.run !== null || !server.lab);
  const show = signal<Show | null>(null);
  effect(() => {
    const name = live.value ? server.run : LAB;
    if (name === null) return;
    const player = new Player(new ServerSource(name), { live: true });
    show.value = new Show(player);
    return () => player.dispose();
  });

  return function Observatory() {
    const shown = show.value;
    if (!shown) {
      return (
        <Shell page="Observatory" labels={<span class="chip">No run attached</span>}>
          <div class="welcome">
            <h2>Nothing to observe yet</h2>
            <Notice text={NO_RUN} />
            <a href="recording">Play a recording instead</a>
          </div>
        </Shell>
      );
    }
    const { player } = shown;
    return (
      <Shell page="Observatory" labels={<Labels player={player} />}>
        <div class="row toolbar">
          {server.lab && server.run !== null && <Switch first={live} names={["Live run", "Lab"]} />}
          {live.value ? <Steps show={shown} /> : <LabControls player={player} />}
          {live.value && (
            <div class="push">
              <Following player={player} />
            </div>
          )}
        </div>
        <RunNotice player={player} />
        <Board key={live.value} show={shown} layout={live.value ? "observatory" : "lab"} />
      </Shell>
    );
  };
}
