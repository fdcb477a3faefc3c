// What discovery found: the ranked circuits with their paths and gaps, and those that it turned down.
import type { Candidate, Discovery, Finding, TracedPath } from "../../api/types";
import { count, Panel, plural } from "../../ui/parts";
import { figure, Origin, Provenance } from "../parts";
import { ROLE_COLOURS, roleOf } from "../replay/roles";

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

interface Props {
  discovery: Discovery;
  chosen?: Candidate;
  pick(circuit: string): void;
}

export function Candidates({ discovery: { candidates, synthetic, provenance }, chosen, pick }: Props) {
  const aside = <Origin synthetic={synthetic} label={provenance} />;
  return (
    <Panel name="candidates" title="Candidate circuits" aside={aside}>
      <ol class="candidates">
        {candidates.map((candidate, rank) => (
          <li key={candidate.circuit} class={candidate.rejected ? "rejected" : ""}>
            <details open={candidate === chosen}>
              {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is interactive */}
              <summary
                onClick={(event) => {
                  if (candidate.rejected || candidate === chosen) return;
                  event.preventDefault();
                  pick(candidate.circuit);
                }}
              >
                <span class={candidate.rejected ? "chip" : "chip good"}>
                  {candidate.rejected ? "Rejected" : `Rank ${rank + 1}`}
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
