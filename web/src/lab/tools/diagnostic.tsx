// Whether an agent in this browser can reach the lab, and whether one has.
import { Panel, plural } from "../../ui/parts";
import { timeOfDay } from "../labels";
import { webmcp } from "../webmcp";

const TONES = { absent: "", waiting: "", failed: "bad", registered: "lively", called: "good" };

export function Badge() {
  const status = webmcp.status.value;
  return (
    <a class={`chip webmcp ${TONES[status]}`} href="#tools">
      WebMCP: {status === "called" ? "was called" : status}
    </a>
  );
}

function Explanation() {
  const tools = plural(webmcp.registered.value.length, "tool");
  const refused = Object.entries(webmcp.refused.value);
  switch (webmcp.status.value) {
    case "absent":
      return (
        <p>
          This browser has no <code>document.modelContext</code>, and the page does not imitate it. Everything
          here works without it. To get it, start Chromium with <code>--enable-features=WebMCP</code>.
        </p>
      );
    case "failed":
      return (
        <p>
          The browser refused {plural(refused.length, "tool")}. For <code>{refused[0]?.[0]}</code> it said:{" "}
          {refused[0]?.[1]}
        </p>
      );
    case "waiting":
      return <p>This browser has WebMCP. The tools will be registered when the lab is open.</p>;
    case "registered":
      return <p>{tools} registered with this browser. No agent has called one since the page was loaded.</p>;
    case "called":
      return (
        <p>
          {tools} registered, and {plural(webmcp.calls.value[0]?.number ?? 0, "call")} since the page was
          loaded.
        </p>
      );
  }
}

export function Diagnostic() {
  return (
    <Panel name="agents" title="Agents" aside={<Badge />}>
      <Explanation />
      <ol class="log">
        {webmcp.calls.value.map(({ number, name, time, outcome }) => (
          <li key={number}>
            <code>{name}</code>
            <span class={outcome === "ok" || outcome === "running" ? "muted" : "problem"}>{outcome}</span>
            <time>{timeOfDay(time)}</time>
          </li>
        ))}
      </ol>
      <p class="muted">
        An agent outside the browser, such as OpenCode or Codex, gets the same tools from{" "}
        <code>flyorch mcp --port {location.port}</code>. Approving a trial is not among them.
      </p>
    </Panel>
  );
}
