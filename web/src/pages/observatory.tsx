import { effect, signal, untracked, useSignal, useSignalEffect } from "@preact/signals";
import { post } from "../api/access";
import { messageOf } from "../api/http";
import { launchId, reachable } from "../api/launch";
import { ServerSource } from "../api/source";
import type { ServerView, TurnView } from "../api/types";
import { Board } from "../panels/board";
import { Following, RunOutcome, Steps, TurnPicker } from "../panels/status";
import { Player } from "../playback/player";
import { Show } from "../playback/show";
import { leaveWhenEnded } from "../result/leading";
import { Button, Labels, Select, Stats, Switch } from "../ui/parts";
import { Lacking } from "../ui/server";
import { Shell } from "../ui/shell";

const LAB = "~lab";
/** By the name that the server gives back with each decision. */
const INPUTS = new Map<string, [title: string, body: object]>([
  ["failing", ["Reflexes: tests fail", { input: "failing" }]],
  ["broke", ["Reflexes: a Fix broke tests", { input: "broke" }]],
  ["stalled", ["Reflexes: a Fix changed nothing", { input: "stalled" }]],
  ["solved", ["Reflexes: every test passes", { input: "solved" }]],
  ...[0, 1, 2, 3, 4, 5].map((passed): [string, [string, object]] => [
    `tests-${passed}`,
    [`Eye: ${passed} of 5 tests pass`, { input: "tests", passed }],
  ]),
  ["dark", ["Eye: dark", { input: "dark" }]],
  ["light", ["Eye: light", { input: "light" }]],
]);

function LabControls({ show }: { show: Show }) {
  const { player } = show;
  const picked = useSignal<string | null>(null);
  const problem = useSignal("");
  const turn = show.turn.value;
  const chosen = picked.value ?? turn?.input ?? (show.basis.value === "reflex" ? "failing" : "tests-1");
  // What one server refused, or could not be asked, says nothing of the next.
  useSignalEffect(() => {
    if (reachable.value && launchId.value) problem.value = "";
  });
  const ask = async (action: string, body?: object) => {
    problem.value = "";
    try {
      player.seek(player.timeline.end);
      await post(`api/lab/${action}`, body);
    } catch (error) {
      problem.value = messageOf(error);
    }
  };
  const running = player.running.value;
  return (
    <div class="row">
      <Select
        label="Input"
        value={chosen}
        options={[...INPUTS].map(([name, [title]]) => [name, title])}
        onChange={(name) => {
          picked.value = name;
          problem.value = "";
        }}
      />
      <Button
        icon="play"
        class="primary"
        disabled={running || !player.run.value}
        onClick={() => ask("decide", INPUTS.get(chosen)?.[1])}
      >
        Run one decision
      </Button>
      <Button icon="cancel" disabled={!running} onClick={() => ask("cancel")}>
        Cancel
      </Button>
      {turn?.input && (
        <strong class="turn">
          Decision {turn.number} · {INPUTS.get(turn.input)?.[0]}
        </strong>
      )}
      <span class={problem.value ? "problem" : "muted"} role="status">
        {problem.value || "From rest, with frozen weights. No agent is called."}
      </span>
    </div>
  );
}

/** All that a single decision went by, and the command that makes it again. */
function Inputs({ turn }: { turn: TurnView | null }) {
  if (!turn?.command) return null;
  return (
    <section class="inputs" aria-label="Inputs of this decision">
      <Stats values={Object.fromEntries((turn.given ?? []).map(({ name, text }) => [name, text]))} />
      <p>
        <span class="muted">The same in a terminal:</span> <code>{turn.command}</code>
      </p>
    </section>
  );
}

export async function observatory(server: ServerView) {
  const live = signal(!server.lab || (server.run !== null && location.hash !== "#lab"));
  const show = signal<Show | null>(null);
  effect(() => {
    const name = live.value ? server.run : LAB;
    history.replaceState(null, "", live.value ? location.pathname + location.search : "#lab");
    if (name === null) return;
    const player = new Player(new ServerSource(name), { live: true });
    show.value = new Show(player);
    const stay = untracked(() => live.value && leaveWhenEnded(server, player));
    return () => {
      if (stay) stay();
      player.dispose();
    };
  });

  return function Observatory() {
    const shown = show.value;
    if (!shown) return <Lacking page="Observatory" />;
    const { player } = shown;
    return (
      <Shell
        page="Observatory"
        run={server.run}
        acts={!live.value}
        labels={<Labels of={player.run.value} />}
        status={<RunOutcome player={player} />}
      >
        <div class="row toolbar">
          {server.lab && server.run !== null && <Switch first={live} names={["Live run", "Lab"]} />}
          {live.value ? <Steps show={shown} /> : <LabControls show={shown} />}
          {live.value && (
            <div class="row push">
              <TurnPicker player={player} />
              <Following player={player} />
            </div>
          )}
        </div>
        {!live.value && <Inputs turn={shown.turn.value} />}
        <Board key={live.value} show={shown} layout={live.value ? "observatory" : "lab"} />
      </Shell>
    );
  };
}
