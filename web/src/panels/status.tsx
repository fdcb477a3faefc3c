// Whose run this is, how it stands, and where in it the playhead is.
import { useMemo } from "preact/hooks";
import type { Player } from "../playback/player";
import { type Show, STEPS } from "../playback/show";
import { captionOf } from "../playback/story";
import { plural, words } from "../ui/format";
import { Icon } from "../ui/icon";
import { Outcome } from "../ui/outcome";

export function Labels({ player }: { player: Player }) {
  const run = player.run.value;
  return (
    <>
      <span class={run?.synthetic ? "chip caution" : "chip"}>Brain: {run?.brain ?? "none yet"}</span>
      <span class="chip">Agent: {run?.backend ?? "none yet"}</span>
    </>
  );
}

export function RunOutcome({ player }: { player: Player }) {
  return <Outcome status={player.status.value} lost={player.lost.value} />;
}

export function Said({ show }: { show: Show }) {
  const { headline, detail, tone } = captionOf(show);
  return (
    <p class={`said ${tone}`}>
      {headline && <strong>{headline}</strong>}
      <span>{detail}</span>
    </p>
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

export function TurnPicker({ player }: { player: Player }) {
  const { turns, beats } = player.current();
  const current = turns.length - 1 - player.turnsBehind.value;
  const options = useMemo(
    () =>
      turns.map(({ moment: { turn, index } }, place) => {
        const instruction = beats[index + 1]?.moment.turn?.decision?.instruction;
        return (
          <option key={index} value={place}>
            {`${turn?.attempt}, turn ${turn?.number}${instruction ? `: ${words(instruction)}` : ""}`}
          </option>
        );
      }),
    [turns, beats.length],
  );
  const go = (place: number) => player.seek(turns[place]?.start ?? 0);
  if (turns.length === 0) return null;
  return (
    <div class="row turns">
      <button type="button" aria-label="Previous turn" onClick={() => go(Math.max(0, current - 1))}>
        <Icon name="previous" />
      </button>
      <select aria-label="Turn" value={current} onChange={(event) => go(event.currentTarget.selectedIndex)}>
        {options}
      </select>
      <button type="button" aria-label="Next turn" onClick={() => player.skipTurn(1)}>
        <Icon name="next" />
      </button>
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

/** Pausing here pauses only the page. The run goes on. */
export function Following({ player }: { player: Player }) {
  const behind = player.turnsBehind.value;
  const ended = player.end.value > 0 && player.atEnd.value && !player.running.value && player.playing.value;
  return (
    <div class="row following">
      {behind > 0 && <span class="chip caution">{plural(behind, "turn")} behind</span>}
      {behind > 0 && (
        <button type="button" onClick={() => player.jumpToLive()}>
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
