// The items of a queue or the attempts of a race, with those that wait for the user first.
import type { BoardView, ItemView } from "../api/types";
import { plural } from "../ui/format";
import { Steering, Telling } from "./actions";
import { Costs } from "./facts";
import type { Work } from "./work";

const GROUPS = { waiting: "Waiting for you", working: "At work", to_come: "To come", done: "Done" };

export const pageOf = (page: string, run: string) => `${page}?${new URLSearchParams({ run })}`;

function Item({ item, isShown }: { item: ItemView; isShown: boolean }) {
  const { number, title, outcome, tone, reason, commit, calls, cost, run, group } = item;
  return (
    <li aria-current={isShown ? "true" : undefined}>
      <span class="muted number">{number}</span>
      <div class="what">
        {run ? <a href={pageOf("result", run)}>{title}</a> : title}
        {reason && <small>{reason}</small>}
      </div>
      <div class="row how">
        {group === "working" && run && <a href={pageOf("observatory", run)}>Watch</a>}
        {commit && <code>{commit.slice(0, 8)}</code>}
        {calls > 0 && (
          <span class="muted">
            {plural(calls, "call")}, cost {cost}
          </span>
        )}
        <span class={`chip ${tone}`}>{outcome}</span>
      </div>
    </li>
  );
}

export function Board({ work, board, shown }: { work: Work; board: BoardView; shown: number | null }) {
  const { kind, items, can, costs, branch, spent, status } = board;
  return (
    <>
      <p class="muted">
        {kind === "queue" ? (
          <>
            A queue of {plural(items.length, "item")}, for the branch <code>{branch}</code>
          </>
        ) : (
          `A race of ${plural(items.length, "attempt")}`
        )}
        . It has spent {spent}.
      </p>
      {Object.entries(GROUPS).map(([group, title]) => {
        const own = items.filter((item) => item.group === group);
        return (
          own.length > 0 && (
            <section key={group} class="card" aria-label={title}>
              <h2>
                {title} <span class="muted">{own.length}</span>
              </h2>
              <ol class="items">
                {own.map((item) => (
                  <Item key={item.number} item={item} isShown={item.number === shown} />
                ))}
              </ol>
            </section>
          )
        );
      })}
      <div class="cards">
        {can.length > 0 && (
          <section class="card" aria-label={`Steer the ${kind}`}>
            <h2>Steer the {kind}</h2>
            <Telling work={work} whole can={can} />
            <Steering work={work} whole can={can} next={status.message ?? ""} />
          </section>
        )}
        <Costs title={`Cost of the ${kind} by model`} costs={costs} />
      </div>
    </>
  );
}
