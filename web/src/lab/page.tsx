import { signal } from "@preact/signals";
import { Connection } from "../ui/outcome";
import { Absent, Labels, Notice } from "../ui/parts";
import { Shell } from "../ui/shell";
import { Assignments } from "./assignments/panel";
import { Circuits } from "./circuit/panel";
import { lab } from "./client";
import { Action } from "./controls";
import { Who } from "./labels";
import { Badge } from "./tools/diagnostic";
import { Tools } from "./tools/panel";
import { Workbench } from "./workbench/panel";

const TABS = ["Circuits", "Workbench", "Assignments", "Tools"] as const;
const named = () => TABS.find((name) => location.hash === `#${name.toLowerCase()}`) ?? "Circuits";
const tab = signal(named());
const experimentNamed = () => location.hash.match(/^#((?:trial|screen)-\d+)$/)?.[1];
/** The experiment whose address this is. With none, the Circuits tab follows the latest. */
const experiment = signal(experimentNamed());
// A tab stays mounted once it has been seen, so that it is as it was left.
const seen = new Set([tab.value]);
addEventListener("hashchange", () => {
  seen.add(named());
  tab.value = named();
  if (tab.value === "Circuits") experiment.value = experimentNamed();
});

function Progress() {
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
      <Action icon="cancel" call={() => lab.cancel()}>
        Cancel
      </Action>
    </div>
  );
}

export function LabPage() {
  const brain = lab.about.value?.brain;
  const absent = lab.absent.value;
  const labels = (
    <>
      <Labels of={{ brain: brain?.label ?? "none yet", synthetic: brain?.synthetic }} />
      <Badge />
    </>
  );
  const status = <Connection lost={lab.lost.value} />;
  if (absent) {
    return (
      <Shell page="Lab" labels={labels} status={status}>
        <div class="welcome">
          <h2>The lab is not open</h2>
          <Notice text={absent.message} />
          <a href="lab">Try again</a>
        </div>
      </Shell>
    );
  }
  const [circuit, workbench] = [lab.circuit.value, lab.workbench.value];
  const panels = {
    Circuits: circuit && <Circuits view={circuit} named={experiment.value} />,
    Workbench: workbench && <Workbench view={workbench} />,
    Assignments: workbench && <Assignments view={workbench} />,
    Tools: <Tools />,
  };
  return (
    <Shell page="Lab" labels={labels} status={status} acts>
      <div class="row toolbar">
        <nav class="tabs" aria-label="Parts of the lab">
          {TABS.map((name) => (
            <a
              key={name}
              href={`#${(name === "Circuits" && experiment.value) || name.toLowerCase()}`}
              aria-current={name === tab.value ? "page" : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        <Progress />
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
