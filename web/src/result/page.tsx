// The page on which a user decides whether to take a night's work.
import type { ComponentChildren } from "preact";
import { EXPORTED } from "../api/source";
import type { Listing, ResultPageView, ResultView } from "../api/types";
import { Outcome } from "../ui/outcome";
import { Labels, Notice, Select, WithCode } from "../ui/parts";
import { Shell } from "../ui/shell";
import { ErrandNews, Steering, Taking, Telling } from "./actions";
import { Board, pageOf } from "./board";
import { Costs, Scores } from "./facts";
import { Patch, Reasons } from "./patch";
import type { Work } from "./work";

const FIT_TONES = {
  applies: "",
  merges: "caution",
  applied: "good",
  conflicts: "bad",
  refused: "bad",
  unknown: "caution",
};
const REPLACED = "This is not the run that the address named. Another has taken its name since.";
const CLAIMS = { dispute: "The agent disputes a test", blocked: "The agent is blocked" };

interface Props {
  work: Work;
  view: ResultPageView;
  result: ResultView;
}

function Decision({ work, view, result, children }: Props & { children: ComponentChildren }) {
  const { patch, fit, can, claim, project, notes } = result;
  const isAsked = can.includes("accept");
  const telling = <Telling work={work} can={can} claim={claim} />;
  const steers = !isAsked && can.some((action) => action !== "apply" && action !== "branch");
  if (patch && !(fit || patch.reasons.length || can.length || notes.length)) return null;
  return (
    <section class="card decision" aria-label="Your decision">
      <h2>
        {claim
          ? CLAIMS[claim]
          : patch?.reasons.length
            ? "Read this before you take it"
            : "The patch and your project"}
      </h2>
      {children}
      {isAsked && telling}
      {!patch && <p>There is no patch, as no edit has been kept.</p>}
      {fit && (
        <p class={`fit ${FIT_TONES[fit.state]}`}>
          <WithCode text={fit.text} />
          {project && <small>{project}</small>}
        </p>
      )}
      {!claim && <Taking key={result.mark} work={work} result={result} />}
      {(steers || notes.length > 0) && <h2>Steering</h2>}
      {notes.map((note, place) => (
        <blockquote key={place}>{note}</blockquote>
      ))}
      {steers && telling}
      {steers && <Steering work={work} can={can} next={view.status.message ?? ""} />}
    </section>
  );
}

function Result({ work, view, result }: Props) {
  const { goal, attempt, words, patch, others, claim } = result;
  const attempts = Object.entries(result.attempts);
  const [heading, ...rest] = goal.trim().split("\n");
  const saveAs = [view.title, view.item, attempt].filter(Boolean).join("-");
  const shown = [
    ...(patch ? [{ patch, id: "patch", saveAs }] : []),
    ...others.map((patch, place) => ({
      patch,
      id: `other-${place}`,
      saveAs: `${saveAs}-${patch.title.toLowerCase().replaceAll(" ", "-")}`,
    })),
  ];
  // The change that waits for a decision comes before the patch.
  if (claim === "dispute" && patch) shown.unshift(...shown.splice(1, 1));
  return (
    <>
      <section class="goal" aria-label="Goal">
        {view.item !== null && <p class="eyebrow">{view.status.outcome}</p>}
        <h2>{heading?.replace(/^#+ /, "")}</h2>
        {rest.length > 0 && <blockquote tabIndex={0}>{rest.join("\n").replace(/^\n+/, "")}</blockquote>}
        <div class="row">
          {attempts.length > 1 && (
            <Select
              label="Attempt"
              value={attempt}
              options={attempts.map(([name, outcome]) => [name, `${name}: ${outcome}`])}
              onChange={(name) => work.choose(name)}
            />
          )}
          {view.run && <a href={pageOf("observatory", view.run)}>See how it went, turn by turn</a>}
        </div>
      </section>
      <div class="cards">
        <div class="column">
          {Object.entries(words).map(([title, text]) => (
            <section key={title} class="card" aria-label={title}>
              <h2>{title}</h2>
              <blockquote tabIndex={0}>{text}</blockquote>
            </section>
          ))}
          <Decision work={work} view={view} result={result}>
            {patch && patch.reasons.length > 0 && <Reasons reasons={patch.reasons} among={shown} />}
          </Decision>
        </div>
        <div class="column">
          <Scores scores={result.scores} />
          <Costs
            title={attempts.length > 1 ? "Cost of all attempts by model" : "Cost by model"}
            costs={result.costs}
          />
        </div>
      </div>
      {shown.map((one) => (
        <Patch key={`${one.id} ${one.patch.address}`} work={work} {...one} />
      ))}
    </>
  );
}

export function ResultPage({ work, listed }: { work: Work; listed: Listing[] }) {
  const [view, lost] = [work.view.value, work.lost.value];
  const { board, result } = view ?? {};
  const showsBoard = board && (board.kind === "race" || view?.item === null);
  const chosen = board?.run ?? work.name;
  const options = listed.some(({ name }) => name === chosen)
    ? listed
    : [{ name: chosen, title: view?.title ?? chosen }, ...listed];
  const isOfWhole = board && work.name === board.run;
  return (
    <Shell
      page="Result"
      run={view?.run}
      acts={Boolean(result?.can.length || (showsBoard && board.can.length))}
      labels={view && <Labels of={view} />}
      status={
        (view || lost) && <Outcome status={isOfWhole ? board.status : (view?.status ?? null)} lost={lost} />
      }
    >
      <div class="result">
        {!EXPORTED && (
          <div class="row">
            {board?.run && !isOfWhole && <a href={pageOf("result", board.run)}>← The whole {board.kind}</a>}
            <Select
              class="push"
              label="Run or queue"
              value={chosen}
              options={options.map(({ name, title }) => [name, title])}
              onChange={(name) => location.assign(pageOf("result", name))}
            />
          </div>
        )}
        {work.problem.value && <Notice tone="bad" text={work.problem.value} />}
        {work.isReplaced.value && <Notice tone="caution" text={REPLACED} />}
        {view && showsBoard && <Board key={view.id} work={work} board={board} shown={view.item} />}
        {view && result && <Result key={`${view.id} ${view.run}`} work={work} view={view} result={result} />}
        {view && !result && !showsBoard && <p class="muted">There is no result yet.</p>}
        <ErrandNews work={work} />
      </div>
    </Shell>
  );
}
