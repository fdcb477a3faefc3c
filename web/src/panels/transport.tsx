// The controls of playback.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { messageOf } from "../api/http";
import type { Clip } from "../playback/clip";
import type { Shape } from "../playback/film";
import { linkTo } from "../playback/links";
import type { Player } from "../playback/player";
import type { KeySounds } from "../typing/sounds";
import { percent } from "../ui/format";
import { Button, Notice, Select, SoundButton, words } from "../ui/parts";
import { PlayButton } from "./status";

const SHAPES: Shape[] = ["wide", "upright"];
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const minutes = (ms: number) =>
  `${Math.floor(ms / 60_000)}:${String(Math.floor(ms / 1000) % 60).padStart(2, "0")}`;

function useShortcuts(player: Player): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const target = event.target as Element;
      if (event.altKey || event.ctrlKey || event.metaKey || target.matches("input[type=search], select"))
        return;
      const onControl = target.matches("button, a, input:not([type=range]), [tabindex]");
      const toggle = () => (player.playing.value ? player.pause() : player.play());
      const actions: Record<string, (() => void) | false> = {
        k: toggle,
        j: () => player.skipTurn(-1),
        l: () => player.skipTurn(1),
        " ": !onControl && toggle,
        ArrowLeft: !target.matches("input, [tabindex]") && (() => player.skipTurn(-1)),
        ArrowRight: !target.matches("input, [tabindex]") && (() => player.skipTurn(1)),
      };
      const action = actions[event.key];
      if (!action) return;
      event.preventDefault();
      player.options.sounds?.wake();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [player]);
}

function Marks({ player }: { player: Player }) {
  const { turns, beats, end } = player.current();
  return (
    <div class="marks" aria-hidden="true">
      {turns.map((turn, index) => (
        <i
          key={turn.start}
          class={beats[turn.moment.index + 1]?.moment.turn?.decision?.instruction}
          style={{ flex: (turns[index + 1]?.start ?? end) - turn.start }}
        />
      ))}
    </div>
  );
}

function Scrubber({ player }: { player: Player }) {
  const [position, end] = [player.position.value, player.end.value];
  return (
    <>
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={`${minutes(position)} of ${minutes(end)}`}
        max={end}
        step={10}
        value={position}
        onInput={(event) => player.seek(event.currentTarget.valueAsNumber)}
        onKeyDown={(event) => {
          const step = { ArrowLeft: -500, ArrowRight: 500 }[event.key];
          if (!step) return;
          event.preventDefault();
          player.seek(position + step);
        }}
      />
      <span class="muted clock">
        {minutes(position)} / {minutes(end)}
      </span>
    </>
  );
}

export function Transport({ player, sounds, clip }: { player: Player; sounds: KeySounds; clip: Clip }) {
  const note = useSignal("");
  const progress = clip.progress.value;
  useShortcuts(player);
  const say = (text: string) => {
    note.value = text;
    setTimeout(() => {
      if (note.value === text) note.value = "";
    }, 5000);
  };
  const copyLink = async () => {
    history.replaceState(null, "", linkTo(player));
    const copied = await navigator.clipboard?.writeText(location.href).then(
      () => true,
      () => false,
    );
    say(copied ? "Copied a link to this moment." : "The address bar now links to this moment.");
  };
  const film = (event: MouseEvent) => {
    if (event.detail > 1) return; // the second click of two would stop what the first began
    if (progress === null) clip.save().catch((error) => say(messageOf(error)));
    else clip.stop();
  };
  return (
    <div class="transport">
      {(note.value || progress !== null) && (
        <Notice text={note.value || `Drawing the clip: ${percent(progress ?? 0)}`} />
      )}
      <div class="row">
        <Button
          icon="previous"
          aria-label="Previous turn"
          title="Previous turn (left arrow)"
          onClick={() => player.skipTurn(-1)}
        />
        <PlayButton player={player} primary />
        <Button
          icon="next"
          aria-label="Next turn"
          title="Next turn (right arrow)"
          onClick={() => player.skipTurn(1)}
        />
        <div class="scrubber">
          <Marks player={player} />
          <Scrubber player={player} />
        </div>
        <Select
          label="Speed"
          value={player.speed.value}
          options={SPEEDS.map((speed) => [speed, `${speed}×`])}
          onChange={(speed) => player.setSpeed(speed)}
        />
        <SoundButton sounds={sounds} />
        <Button icon="link" onClick={copyLink}>
          <span>Copy link</span>
        </Button>
        <Select
          class="shape"
          label="Shape of a clip"
          value={clip.shape.value}
          disabled={progress !== null}
          options={SHAPES.map((shape) => [shape, words(shape)])}
          onChange={(shape) => {
            clip.shape.value = shape;
          }}
        />
        <Button
          icon="clip"
          class={progress === null ? "" : "filming"}
          title="Saves this turn as a video"
          onClick={film}
        >
          <span>{progress === null ? "Save clip" : "Stop and save"}</span>
        </Button>
      </div>
    </div>
  );
}
