import "./styles/fonts.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/board.css";
import "./styles/brain.css";
import "./styles/circuit.css";
import "./styles/charts.css";
import "./styles/panels.css";
import "./styles/pages.css";
import "./styles/transport.css";
import "./styles/overlay.css";
import { type ComponentType, render } from "preact";
import { takeToken } from "./api/access";
import { getJson, messageOf } from "./api/http";
import { followLaunches } from "./api/launch";
import { EXPORTED } from "./api/source";
import type { ServerView } from "./api/types";
import { observatory } from "./pages/observatory";
import { overlay } from "./pages/overlay";
import { recording } from "./pages/recording";
import { workstation } from "./pages/workstation";
import { linkedRun } from "./playback/links";
import { openOnResult } from "./result/leading";
import { study } from "./study/page";
import { Notice } from "./ui/parts";
import { offerPages } from "./ui/shell";

const pages = new Map(Object.entries({ observatory, recording, overlay, study }));
const open = pages.get(location.pathname.split("/").at(-1) ?? "") ?? workstation;
const root = document.getElementById("app") as HTMLElement;

async function start(): Promise<ComponentType | null> {
  if (EXPORTED) return recording({ recordings: [] });
  await takeToken();
  // A recording is named by its address, and the other pages show whatever the server was started on.
  if (open !== recording) await followLaunches();
  const server = offerPages(await getJson<ServerView>("api/server"));
  if ((open === workstation || open === observatory) && (await openOnResult(server))) return null;
  const linked = open === observatory ? await linkedRun() : null;
  return open(linked ? { ...server, run: linked.name, work: linked.name } : server);
}

try {
  const Page = await start();
  if (Page) render(<Page />, root);
} catch (error) {
  render(<Notice tone="bad" text={messageOf(error)} />, root);
}
