import "./styles/fonts.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/board.css";
import "./styles/brain.css";
import "./styles/circuit.css";
import "./styles/charts.css";
import "./styles/panels.css";
import "./styles/pages.css";
import "./styles/overlay.css";
import { render } from "preact";
import { takeToken } from "./api/access";
import { getJson, messageOf } from "./api/http";
import { followLaunches } from "./api/launch";
import { EXPORTED } from "./api/source";
import type { ServerView } from "./api/types";
import { observatory } from "./pages/observatory";
import { overlay } from "./pages/overlay";
import { recording } from "./pages/recording";
import { workstation } from "./pages/workstation";
import { study } from "./study/page";
import { Notice } from "./ui/parts";
import { offerPages } from "./ui/shell";

const pages = new Map(Object.entries({ observatory, recording, overlay, study }));
const open = pages.get(location.pathname.split("/").at(-1) ?? "") ?? workstation;
const root = document.getElementById("app") as HTMLElement;

try {
  if (!EXPORTED) await takeToken();
  // A recording is named by its address, and the other pages show whatever the server was started on.
  if (!EXPORTED && open !== recording) await followLaunches();
  const Page = await (EXPORTED
    ? recording({ recordings: [] })
    : open(offerPages(await getJson<ServerView>("api/server"))));
  render(<Page />, root);
} catch (error) {
  render(<Notice tone="bad" text={messageOf(error)} />, root);
}
