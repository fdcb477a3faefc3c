// The panels of a turn that the mushroom body decides: its codes, their values, dopamine and the synapses.
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Bin } from "../api/bins";
import type { CompartmentView } from "../api/types";
import { INPUT } from "../circuit/flow";
import { isWeighed } from "../circuit/roles";
import { describeLesson } from "../playback/captions";
import type { Show } from "../playback/show";
import { COLOURS } from "../scene/colours";
import { count, sum, words } from "../ui/format";
import { Absent, Panel, Stats } from "../ui/parts";
import { Scroller } from "./terminal";

const [MAP_WIDTH, MAP_HEIGHT] = [640, 300];
export const LESSONS = ["reward", "punishment"] as const;

export const teachersOf = (compartments: CompartmentView[], lesson: string) => [
  ...new Set(compartments.filter((one) => one.lesson === lesson).flatMap(({ teachers }) => teachers)),
];

export function CodesPanel({ show }: { show: Show }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const kenyon = show.anatomy.value?.kenyon ?? [];
  const [flow, bin] = [show.flow.value, show.lit.value?.bin];
  const codes = flow?.nodes.filter(({ layer }) => layer === INPUT) ?? [];
  const places = useMemo(() => new Map(kenyon.map((cell, place) => [cell, place])), [kenyon]);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d", { willReadFrequently: true });
    if (!pen) return;
    const columns = Math.ceil(Math.sqrt((kenyon.length * MAP_WIDTH) / MAP_HEIGHT));
    const pitch = Math.min(MAP_WIDTH / columns, MAP_HEIGHT / Math.ceil(kenyon.length / columns));
    const paint = (cells: Iterable<number>, colour: string, share: number) => {
      pen.fillStyle = colour;
      for (const cell of cells) {
        const place = places.get(cell);
        if (place === undefined) continue;
        const [x, y] = [(place % columns) + (1 - share) / 2, Math.floor(place / columns) + (1 - share) / 2];
        pen.fillRect(x * pitch, y * pitch, share * pitch, share * pitch);
      }
    };
    pen.clearRect(0, 0, MAP_WIDTH, MAP_HEIGHT);
    paint(kenyon, "#222b39", 0.7);
    for (const { cells, colour } of codes) paint(cells, colour, 0.8);
    paint(bin?.firing.neurons ?? [], "#fff", 1);
  }, [places, flow, bin]);
  return (
    <Panel name="frame" title="Kenyon codes" aside="our mapping from the task">
      {flow ? (
        <>
          <canvas
            ref={canvas}
            class="picture"
            width={MAP_WIDTH}
            height={MAP_HEIGHT}
            role="img"
            aria-label="Every Kenyon cell, with each instruction's code in its colour and those that spike in white"
          />
          <small class="muted">
            Codes of {codes.map(({ cells }) => count(cells.length)).join(", ")} cells, out of{" "}
            {count(kenyon.length)}. White ones are spiking.
          </small>
        </>
      ) : (
        <Absent>{show.noCircuit.value}</Absent>
      )}
    </Panel>
  );
}

export function ValuesPanel({ show }: { show: Show }) {
  const candidates = show.candidates.value ?? [];
  const isDecided = !!show.turn.value?.decision;
  const time = show.choice.value.bins.length;
  return (
    <Panel name="readout" title="Values" aside="learned; 1 ends the task">
      {candidates.length === 0 && <Absent>The values come with the decision.</Absent>}
      {candidates.map(({ instruction, value, approach_spikes, avoidance_spikes }, place) => {
        const isKnown = isDecided || isWeighed(place, time);
        return (
          <div key={instruction} class={`meter sense ${instruction} ${isKnown ? "" : "idle"}`}>
            <span>{words(instruction)}</span>
            <span>{isKnown ? value.toFixed(2) : "–"}</span>
            <progress value={isKnown ? Math.max(0, value) : 0} aria-label={`Value of ${instruction}`} />
            {approach_spikes !== null && (
              <small>
                {isKnown
                  ? `${approach_spikes} spikes to approach, ${avoidance_spikes} to avoid`
                  : "not weighed yet"}
              </small>
            )}
          </div>
        );
      })}
    </Panel>
  );
}

const spikesOf = (bins: Bin[], cells: number[]) =>
  sum(bins.map((bin) => sum(cells.map((cell) => bin.countOf(cell)))));

export function DopaminePanel({ show }: { show: Show }) {
  const feedback = show.turn.value?.feedback;
  const { headline, detail, tone } = describeLesson(show.turn.value, show.attempt.value);
  const compartments = show.anatomy.value?.compartments ?? [];
  const { bins, gap } = show.feedback.value;
  const spikes = LESSONS.map((lesson) => [
    `${lesson} spikes`,
    count(spikesOf(bins, teachersOf(compartments, lesson))),
  ]);
  return (
    <Panel name="feedback" title="Dopamine">
      {feedback ? (
        <div class={`verdict ${tone}`}>
          <strong>{headline}</strong>
          <p class="muted">{gap || detail}</p>
        </div>
      ) : (
        <Absent>A lesson follows each valid test run.</Absent>
      )}
      {feedback?.window && !gap && <Stats values={Object.fromEntries(spikes)} />}
    </Panel>
  );
}

export function SynapsesPanel({ show }: { show: Show }) {
  const { beats } = show.player.current();
  const [index, condition] = [show.moment.value?.index ?? 0, show.attempt.value?.condition];
  const taught = beats.findLast(
    ({ moment }) =>
      moment.index <= index && moment.phase === "feedback" && moment.attempt?.condition === condition,
  );
  const changes = taught?.moment.turn?.feedback?.synapses;
  const compartments = show.anatomy.value?.compartments ?? [];
  const remembered = show.turn.value?.decision?.window?.changed_edges;
  const none = `No lesson yet.${remembered ? ` Its memory has changed ${count(remembered)} connections.` : ""}`;
  const legend = (
    <>
      <span style={{ color: COLOURS.bad }}>weakened</span>
      <span style={{ color: COLOURS.good }}>strengthened</span>
    </>
  );
  return (
    <Panel name="synapses" title="Synapses" aside={changes && legend}>
      {changes ? (
        <Scroller label="The Kenyon cells' connections onto each compartment that have changed">
          {changes.map(([weakened, strengthened, all], place) => (
            <div
              key={place}
              class="compartment"
              title={`${count(weakened)} weakened and ${count(strengthened)} strengthened`}
            >
              <span class="muted">{compartments[place]?.name}</span>
              <span class="changes" aria-hidden="true">
                <i class="bad" style={{ width: `${(100 * weakened) / (all || 1)}%` }} />
                <i class="good" style={{ width: `${(100 * strengthened) / (all || 1)}%` }} />
              </span>
              <span>
                {count(weakened + strengthened)} of {count(all)}
              </span>
            </div>
          ))}
        </Scroller>
      ) : (
        <Absent>
          {show.basis.value === "mushroom" ? none : "This turn's selector has no mushroom body."}
        </Absent>
      )}
    </Panel>
  );
}
