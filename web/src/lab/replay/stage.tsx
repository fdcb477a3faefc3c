// The selected run three ways, on one clock: the fly, the circuit in the soma cloud, and the raster.
import { computed, effect, type ReadonlySignal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Arm, Protocol, Run, RunReplay } from "../../api/types";
import { reducedMotion } from "../../scene/viewport";
import { Button, Panel, words } from "../../ui/parts";
import { Scene } from "../../ui/scene";
import { Arena } from "./arena";
import { ReplayRaster } from "./raster";
import { Clock, neuralTime, type Phase, paced, phaseAt } from "./timeline";
import { usePositions, Wiring } from "./wiring";

interface Playback {
  phases: Phase[];
  clock: Clock;
  phase: ReadonlySignal<Phase>;
  /** In the model's milliseconds. */
  now: ReadonlySignal<number>;
}

function playbackOf(replay: RunReplay): Playback {
  const phases = paced(replay.phases);
  const clock = new Clock(phases.at(-1)?.end ?? 0);
  const phase = computed(() => phaseAt(phases, clock.seconds.value));
  return { phases, clock, phase, now: computed(() => neuralTime(phases, clock.seconds.value)) };
}

function Caption({ playback: { phase, now } }: { playback: Playback }) {
  return (
    <p class="caption">
      <strong>{words(phase.value.name)}</strong>
      <span class="clock">{now.value.toFixed(1)} ms</span>
      <small>{phase.value.because}</small>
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
  replay: RunReplay;
  run: Run;
  protocol: Protocol;
  /** Chooses the run. */
  picker: ComponentChildren;
}

export function Stage({ replay, run, protocol: { design, arms }, picker }: Props) {
  const { groups, embodied } = replay;
  const arm = arms.find(({ name }) => name === run.arm) as Arm;
  const positions = usePositions();
  const arena = useSignal<Arena | null>(null);
  const stage = useRef<HTMLDivElement>(null);
  const playback = useMemo(() => playbackOf(replay), [replay]);
  useEffect(() => {
    const { phases, clock, now } = playback;
    const stop = effect(() => {
      const since = now.value - design.onset_ms;
      const stimulated =
        arm.stimulated.length > 0 &&
        since >= 0 &&
        since < (design.duration_ms ?? design.window_ms - design.onset_ms);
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
    if (!embodied) clock.seek(clock.end);
    else if (!reducedMotion.matches) sighting.observe(stage.current?.firstElementChild as Element);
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
    <div class={embodied && positions ? "stage" : "stage bare"} ref={stage}>
      {embodied && (
        <Panel name="arena" title="The fly" aside="A procedural reading of simulated spikes">
          <Scene
            name="arena"
            description="A fruit fly on a ruled floor, acting out the selected run"
            create={create}
          />
          <Caption playback={playback} />
        </Panel>
      )}
      {positions && (
        <Panel name="wiring" title="Cell bodies">
          <Wiring positions={positions} groups={groups} silenced={arm.silenced} now={playback.now} />
        </Panel>
      )}
      <Panel name="spikes" title="Raster" aside={picker}>
        <ReplayRaster groups={groups} design={design} arm={arm} now={playback.now} />
        {(embodied || positions) && <Controls playback={playback} />}
        <small class="muted">
          {run.course ? `First spikes: ${run.course}.` : "No cell of the trial spiked."}{" "}
          {run.censored && "The run's end cut it off. "}
          Spikes are simulated, and those of a silenced cell are left out.{" "}
          {embodied && "No body is simulated."}
        </small>
      </Panel>
    </div>
  );
}
