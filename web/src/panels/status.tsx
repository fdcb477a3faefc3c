// Whose run this is, where in it the playhead stands, and what is wrong, if anything is.
import type { Player } from "../playback/player";
import { type Show, STEPS } from "../playback/show";
import { Icon } from "../ui/icon";
import { Notice, plural, words } from "../ui/parts";

const TONES: Record<string, string> = {
  running: "good",
  completed: "good",
  idle: "",
  absent: "",
  damaged: "bad",
};

export function Labels({ player }: { player: Player }) {
  const run = player.run.value;
  return (
    <>
      <span class={run?.synthetic ? "chip caution" : "chip"}>Brain: {run?.brain ?? "none yet"}</span>
      <span class="chip">Agent: {run?.backend ?? "none yet"}</span>
    </>
  );
}

export function Steps({ show }: { show: Show }) {
  const turn = show.turn.value;
  const steps = STEPS.filter((step) => step !== "Type" || show.player.options.rig);
  return (
    <div class="row steps">
      <strong class="turn">{turn ? `${turn.attempt} · turn ${turn.number}` : "No turn yet"}</strong>
      <ol aria-label="Steps of a turn">
        {steps.map((step) => (
          <li key={step} aria-current={step === show.step.value ? "step" : undefined}>
            {step}
          </li>
        ))}
      </ol>
    </div>
  );
}

export function PlayButton({ player, primary }: { player: Player; primary?: boolean }) {
  const playing = player.playing.value;
  const toggle = () => {
    if (playing) return player.pause();
    player.options.sounds?.invite();
    player.play();
  };
  return (
    <button type="button" class={primary ? "primary" : ""} onClick={toggle}>
      <Icon name={playing ? "pause" : "play"} />
      {playing ? "Pause" : "Play"}
    </button>
  );
}

export function RunStatus({ player }: { player: Player }) {
  const status = player.status.value?.status;
  if (player.lost.value) return <span class="chip bad status">Disconnected</span>;
  if (!status) return null;
  const name =
    { running: "Live", absent: "Waiting for the run" }[status as string] ??
    `Run ${words(status).toLowerCase()}`;
  return <span class={`chip status ${TONES[status] ?? "caution"}`}>{name}</span>;
}

/** Pausing here pauses only the page. The run goes on. */
export function Following({ player }: { player: Player }) {
  const behind = player.turnsBehind.value;
  const ended = player.end.value > 0 && player.atEnd.value && !player.running.value && player.playing.value;
  return (
    <div class="row following">
      <RunStatus player={player} />
      {behind > 0 && <span class="chip caution">{plural(behind, "turn")} behind</span>}
      {behind > 0 && (
        <button type="button" onClick={() => player.jumpToLive()}>
          <Icon name="next" />
          {player.running.value ? "Jump to live" : "Jump to the end"}
        </button>
      )}
      {ended ? (
        <button type="button" onClick={() => player.seek(0)}>
          <Icon name="previous" />
          Watch from the start
        </button>
      ) : (
        <PlayButton player={player} />
      )}
    </div>
  );
}

export function RunNotice({ player }: { player: Player }) {
  const { status, message } = player.status.value ?? {};
  // How a run ended is told at its end, and not before.
  const isEarly = (status === "completed" || status === "budget_exhausted") && !player.atEnd.value;
  return message && !isEarly ? (
    <Notice tone={status === "damaged" ? "bad" : "caution"} text={message} />
  ) : null;
}
