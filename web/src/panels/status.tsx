// Whose run this is, how it stands, and where in it the playhead is.
import { useMemo } from "preact/hooks";
import type { Player } from "../playback/player";
import { type Show, STEPS } from "../playback/show";
import { plural, words } from "../ui/format";
import { Outcome } from "../ui/outcome";
import { Button, Select } from "../ui/parts";

export function RunOutcome({ player }: { player: Player }) {
  return <Outcome status={player.status.value} lost={player.lost.value} />;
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
      turns.map(({ moment: { turn, index } }, place): [number, string] => {
        const instruction = beats[index + 1]?.moment.turn?.decision?.instruction;
        return [
          place,
          `${turn?.attempt}, turn ${turn?.number}${instruction ? `: ${words(instruction)}` : ""}`,
        ];
      }),
    [turns, beats.length],
  );
  const go = (place: number) => player.pickTurn(place);
  if (turns.length === 0) return null;
  return (
    <div class="row turns">
      <Button icon="previous" aria-label="Previous turn" onClick={() => go(Math.max(0, current - 1))} />
      <Select label="Turn" value={current} options={options} onChange={go} />
      <Button icon="next" aria-label="Next turn" onClick={() => player.skipTurn(1)} />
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
    <Button icon={playing ? "pause" : "play"} class={primary ? "primary" : ""} onClick={toggle}>
      {playing ? "Pause" : "Play"}
    </Button>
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
        <Button onClick={() => player.jumpToLive()}>
          {player.running.value ? "Jump to live" : "Jump to the end"}
        </Button>
      )}
      {ended ? (
        <Button icon="previous" onClick={() => player.seek(0)}>
          Watch from the start
        </Button>
      ) : (
        <PlayButton player={player} />
      )}
    </div>
  );
}
