import { signal } from "@preact/signals";
import { Absent, Button, Notice } from "../ui/parts";
import { Shell } from "../ui/shell";
import { Assignments } from "./assignments/panel";
import { Circuits } from "./circuit/panel";
import type { Lab } from "./client";
import { Problem, useAction } from "./controls";
import { Who } from "./labels";
import { Badge } from "./tools/diagnostic";
import { Tools } from "./tools/panel";
import type { WebMcp } from "./webmcp";
import { Workbench } from "./workbench/panel";

const TABS = ["Circuits", "Workbench", "Assignments", "Tools"] as const;
const named = () => TABS.find((name) => location.hash === `#${name.toLowerCase()}`) ?? "Circuits";
const tab = signal(named());
const experimentNamed = () => location.hash.match(/^#((?:trial|screen)-\d+)$/)?.[1];
/** The experiment whose address this is. With none, the Circuits tab follows the current one. */
const experiment = signal(experimentNamed());
// A tab stays mounted once it has been seen, so that what was typed in it is kept.
const seen = new Set([tab.value]);
addEventListener("hashchange", () => {
  seen.add(named());
  tab.value = named();
  if (tab.value === "Circuits") experiment.value = experimentNamed();
});

function Progress({ lab }: { lab: Lab }) {
  const cancel = useAction();
  const work = lab.work.value?.work;
  if (!work || lab.lost.value) return null;
  const title = lab.tools.value?.tools.find(({ name }) => name === work.tool)?.title ?? work.tool;
  return (
    <div class="row work">
      <Who actor={work.actor} />
      <span>{title}</span>
      <progress aria-label={title} max={work.total} value={work.done} />
      <span class="muted clock">
        {work.done} of {work.total}
      </span>
      <Button icon="cancel" onClick={() => cancel.run(() => lab.cancel())}>
        Cancel
      </Button>
      <Problem error={cancel.error.value} />
    </div>
  );
}

export function LabPage({ lab, webmcp }: { lab: Lab; webmcp: WebMcp }) {
  const brain = lab.about.value?.brain;
  const absent = lab.absent.value;
  const labels = (
    <>
      {lab.lost.value && <span class="chip bad status">Disconnected, retrying</span>}
      <span class={brain?.synthetic ? "chip caution" : "chip"}>Brain: {brain?.label ?? "none yet"}</span>
      <Badge webmcp={webmcp} />
    </>
  );
  if (absent) {
    return (
      <Shell page="Lab" labels={labels}>
        <div class="welcome">
          <h2>The lab is not open</h2>
          <Notice text={absent.message} />
          <a href="lab">Try again</a>
        </div>
      </Shell>
    );
  }
  const panels = {
    Circuits: <Circuits lab={lab} named={experiment.value} />,
    Workbench: <Workbench lab={lab} />,
    Assignments: <Assignments lab={lab} />,
    Tools: <Tools lab={lab} webmcp={webmcp} />,
  };
  return (
    <Shell page="Lab" labels={labels} acts>
      <div class="row toolbar">
        <nav class="tabs" aria-label="Parts of the lab">
          {TABS.map((name) => (
            <a
              key={name}
              href={`#${name.toLowerCase()}`}
              aria-current={name === tab.value ? "page" : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        <Progress lab={lab} />
      </div>
      {brain ? (
        TABS.map((name) => (
          <div key={name} class="lab-tab" hidden={name !== tab.value}>
            {seen.has(name) && panels[name]}
          </div>
        ))
      ) : (
        <Absent>Opening the lab.</Absent>
      )}
    </Shell>
  );
}
