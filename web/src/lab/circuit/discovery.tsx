// The question, and what discovery found: the ranked circuits with their paths and gaps, and those turned down.
import { useSignal } from "@preact/signals";
import type { Candidate, Discovery, Finding, TracedPath } from "../../api/types";
import { Button, count, Panel, plural } from "../../ui/parts";
import type { StepProps } from "../client";
import { Field, Problem, submitting, useAction } from "../controls";
import { figure, Origin, Provenance, ROLE_COLOURS, roleOf } from "../labels";

const EXAMPLES = {
  "Silence LC4": "What happens if I silence LC4?",
  Escape: "How does the fly coordinate legs and wings in a rapid escape?",
  "Which cells matter": "Which cells matter for escape?",
  "Walking backward": "Which neurons make the fly walk backward?",
  "Choosing instructions": "Which silencing changes the instruction that the readout chooses?",
};

export function QuestionStep({ lab, state }: StepProps) {
  const text = useSignal(state.question ?? state.discovery?.query ?? "");
  const { discovery } = state;
  const { busy, error, run } = useAction();
  const ask = () => lab.change("ask_question", { question: text.value });
  const find = async () => {
    const query = text.value;
    const asked = query.trim() === state.question ? null : await ask();
    return asked?.ok === false ? asked : lab.begin("find_fly_circuits", { query });
  };
  const left = useSignal(false);
  const leave = async () => {
    left.value = await run(ask);
  };
  const waiting = state.question === text.value.trim();
  return (
    <form class="form" onSubmit={submitting(() => run(find))}>
      <Field label="What do you want to know about the fly?">
        <textarea
          required
          value={text}
          placeholder={EXAMPLES.Escape}
          onInput={(event) => {
            text.value = event.currentTarget.value;
          }}
        />
      </Field>
      <div class="row examples">
        {Object.entries(EXAMPLES).map(([name, question]) => (
          <Button
            key={name}
            onClick={() => {
              text.value = question;
            }}
          >
            {name}
          </Button>
        ))}
      </div>
      <div class="row">
        <button type="submit" class="primary" disabled={busy.value}>
          Find circuits
        </button>
        <Button disabled={busy.value || !text.value.trim()} onClick={leave}>
          Leave it for your agent
        </Button>
      </div>
      <p class="muted" role="status">
        {waiting &&
          (left.value || !discovery) &&
          "Saved. An agent will see this question when it next inspects the lab."}
      </p>
      {discovery?.query === text.value.trim() && <Reading discovery={discovery} />}
      <Problem error={error.value} />
    </form>
  );
}

/** What the lab took the question to mean, or why it cannot test it. */
export function Reading({
  discovery: { reading, suggestions, screen, candidates },
}: {
  discovery: Discovery;
}) {
  const nothing = !(suggestions?.length || screen) && candidates.every(({ rejected }) => rejected);
  if (reading?.problem || nothing) {
    return (
      <p class="refusal" role="status">
        {reading?.problem
          ? `The lab cannot test this as it was asked. ${reading.problem}`
          : "The question names no cell or circuit that this brain has. Pick cells under Hypothesis."}
      </p>
    );
  }
  return reading?.said ? <p class="muted">The lab read the question as: {reading.said}.</p> : null;
}

export function Cited({ finding }: { finding: Finding }) {
  return (
    <p class="cited">
      {finding.text}{" "}
      {finding.doi ? (
        <a href={`https://doi.org/${finding.doi}`} target="_blank" rel="noreferrer">
          {finding.source}
        </a>
      ) : (
        <span class="muted">{finding.source}</span>
      )}{" "}
      <Provenance label={finding.provenance} />
    </p>
  );
}

function Path({ path: { steps }, candidate }: { path: TracedPath; candidate: Candidate }) {
  const Cell = ({ name }: { name: string }) => {
    const role = roleOf(candidate, name);
    return <b style={{ color: role && ROLE_COLOURS[role] }}>{name}</b>;
  };
  return (
    <li class="path">
      <Cell name={steps[0]?.source ?? ""} />
      {steps.map(({ target, synapses, sign }) => (
        <span key={target}>
          <i class={sign} title={`${plural(synapses, "synapse")}, ${sign}`}>
            {count(synapses)}
            {sign !== "excitatory" && ` ${sign}`}
          </i>
          <Cell name={target} />
        </span>
      ))}
    </li>
  );
}

function Details({ candidate }: { candidate: Candidate }) {
  const { types, paths, gaps, findings } = candidate;
  return (
    <div class="facts">
      <section>
        <h3>Cells in this brain</h3>
        <p class="row cells">
          {types.map(({ name, role, cells }) => (
            <span key={name} class="chip" style={{ "--tone": ROLE_COLOURS[role] }} title={role}>
              {name} × {count(cells)}{" "}
            </span>
          ))}
          {!types.length && <span class="muted">None.</span>}
        </p>
        <h3>Strongest paths, in synapses</h3>
        <ul>
          {paths.map((path) => (
            <Path key={path.neurons.join()} path={path} candidate={candidate} />
          ))}
          {!paths.length && <li class="muted">None traced.</li>}
        </ul>
      </section>
      <section>
        <h3>Coverage gaps</h3>
        <ul class="bullets">
          {gaps.map((gap) => (
            <li key={gap}>{gap}</li>
          ))}
          {!gaps.length && <li class="muted">None found.</li>}
        </ul>
        <h3>Findings</h3>
        {findings.map((finding) => (
          <Cited key={finding.id} finding={finding} />
        ))}
      </section>
    </div>
  );
}

/** It bears on the question, but the brain has only some of its cells. */
const isPartial = ({ score, metrics }: Candidate) => score > 0 && metrics.length === 0;

interface Props {
  discovery: Discovery;
  chosen?: Candidate;
}

export function Candidates({ discovery: { candidates, synthetic, provenance }, chosen }: Props) {
  const aside = <Origin synthetic={synthetic} label={provenance} />;
  return (
    <Panel name="candidates" title="Candidate circuits" aside={aside}>
      <ol class="candidates">
        {candidates.map((candidate, rank) => (
          <li key={candidate.circuit} class={candidate.rejected && !isPartial(candidate) ? "rejected" : ""}>
            <details open={chosen ? candidate === chosen : isPartial(candidate)}>
              <summary>
                <span class={candidate.rejected ? "chip" : "chip good"}>
                  {isPartial(candidate) ? "In part" : candidate.rejected ? "Rejected" : `Rank ${rank + 1}`}
                </span>
                <strong>{candidate.title}</strong>
                <span class="muted">{candidate.reason}</span>
                <span class="muted clock">score {figure(candidate.score)}</span>
              </summary>
              <Details candidate={candidate} />
            </details>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
