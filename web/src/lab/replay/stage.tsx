// The selected run three ways, on one clock: the fly, the circuit in the soma cloud, and the raster.
import { computed, effect, type ReadonlySignal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { BodyPhase, Candidate, RunReplay, TrialArm } from "../../api/types";
import { reducedMotion } from "../../scene/viewport";
import { Button, count, Panel, words } from "../../ui/parts";
import { Scene } from "../../ui/scene";
import { Arena } from "./arena";
import { ReplayRaster } from "./raster";
import { Clock, neuralTime, type Phase, paced, phaseAt } from "./timeline";
import { usePositions, Wiring } from "./wiring";

const WAITING: BodyPhase[] = [
  {
    name: "stance",
    start_ms: 0,
    end_ms: 0,
    strength: 0,
    turn: 0,
    because: "Waiting for the spikes of a trial.",
  },
];

interface Playback {
  phases: Phase[];
  clock: Clock;
  phase: ReadonlySignal<Phase>;
  /** In the model's milliseconds. */
  now: ReadonlySignal<number>;
}

function playbackOf(replay: RunReplay | null): Playback {
  const phases = paced(replay?.phases ?? WAITING);
  const clock = new Clock(phases.at(-1)?.end ?? 0);
  const phase = computed(() => phaseAt(phases, clock.seconds.value));
  return { phases, clock, phase, now: computed(() => neuralTime(phases, clock.seconds.value)) };
}

function Caption({ playback, replay }: { playback: Playback; replay: RunReplay | null }) {
  const { name, because } = playback.phase.value;
  const now = playback.now.value;
  const choice = replay && now >= replay.window_ms && replay.run.choice;
  return (
    <p class="caption">
      <strong>{choice ? `Chose ${words(choice)}` : words(name)}</strong>
      {replay && <span class="clock">{now.toFixed(1)} ms</span>}
      <small>{replay?.run.scene ? `The eye sees: ${replay.run.scene}` : because}</small>
    </p>
  );
}

function Controls({ playback: { clock, phases, phase } }: { playback: Playback }) {
  const playing = clock.playing.value;
  return (
    <div class="playback">
      <Button icon={playing ? "pause" : "play"} onClick={() => (playing ? clock.pause() : clock.play())}>
        {playing ? "Pause" : "Play"}
      </Button>
      <ol aria-label="Phases">
        {phases.map((each) => (
          <li key={each.start} style={{ flex: each.end - each.start }}>
            <Button
              aria-current={each === phase.value ? "step" : undefined}
              onClick={() => clock.seek((each.start + each.end) / 2)}
            >
              {words(each.name)}
            </Button>
          </li>
        ))}
      </ol>
      <input
        type="range"
        aria-label="Time in the replay"
        max={clock.end}
        step={clock.end / 200}
        value={clock.seconds}
        onInput={(event) => clock.seek(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

interface Props {
  replay: RunReplay | null;
  arm?: TrialArm;
  candidate?: Candidate;
  /** False where no motor neuron is read, so that there is no movement to act out. */
  embodied: boolean;
  /** Chooses the run. */
  picker: ComponentChildren;
}

export function Stage({ replay, arm, candidate, embodied, picker }: Props) {
  const anatomy = usePositions();
  const cloud = embodied || (replay !== null && anatomy.placed);
  const arena = useSignal<Arena | null>(null);
  const stage = useRef<HTMLDivElement>(null);
  const playback = useMemo(() => playbackOf(replay), [replay]);
  useEffect(() => {
    const { phases, clock, now } = playback;
    const lit = replay?.groups.some(({ stimulated }) => stimulated) ? replay : null;
    const stop = effect(() => {
      const since = now.value - (lit?.onset_ms ?? 0);
      const stimulated = lit !== null && since >= 0 && since < lit.duration_ms;
      arena.value?.show({ phases, seconds: clock.seconds.value, playing: clock.playing.value, stimulated });
    });
    // It waits to be seen: on a phone, or behind another tab, the fly is out of sight when a run ends.
    const sighting = new IntersectionObserver(
      (entries) => {
        if (!entries.at(-1)?.isIntersecting) return;
        sighting.disconnect();
        if (clock.seconds.peek() === 0) clock.play();
      },
      { threshold: 0.5 },
    );
    if (replay && !embodied) clock.seek(clock.end);
    else if (replay && !reducedMotion.matches) sighting.observe(stage.current?.firstElementChild as Element);
    return () => {
      sighting.disconnect();
      stop();
      clock.pause();
    };
  }, [playback]);
  const create = (canvas: HTMLCanvasElement) => {
    arena.value = new Arena(canvas);
    return arena.value;
  };
  return (
    <div class={embodied ? "stage" : "stage bare"} ref={stage} hidden={!(embodied || replay)}>
      {embodied && (
        <Panel name="arena" title="The fly" aside="A procedural reading of simulated spikes">
          <Scene
            name="arena"
            description="A fruit fly on a ruled floor, acting out the selected run"
            create={create}
          />
          <Caption playback={playback} replay={replay} />
        </Panel>
      )}
      {cloud && (
        <Panel name="wiring" title="Circuit" aside={embodied && (candidate?.title ?? "none chosen yet")}>
          <Wiring
            {...anatomy}
            candidate={candidate}
            groups={replay?.groups ?? []}
            silenced={arm?.silenced ?? []}
            now={playback.now}
          />
        </Panel>
      )}
      {replay && (
        <Panel name="spikes" title="Raster" aside={picker}>
          <ReplayRaster replay={replay} arm={arm} now={playback.now} />
          {cloud && <Controls playback={playback} />}
          <small class="muted">
            {embodied
              ? `${replay.label} Each phase is slowed.`
              : "Simulated spikes. Those of a silenced cell reach nothing, and are left out."}{" "}
            The whole brain fired {count(replay.run.total_spikes)} spikes.
          </small>
        </Panel>
      )}
    </div>
  );
}
