import "../styles/lab.css";
import "../styles/workflow.css";
import "../styles/replay.css";
import "../styles/results.css";
import { render } from "preact";
import { takeToken } from "../api/access";
import { getJson, messageOf } from "../api/http";
import type { ServerView } from "../api/types";
import { Notice } from "../ui/parts";
import { offerPages } from "../ui/shell";
import { Lab } from "./client";
import { LabPage } from "./page";
import { WebMcp } from "./webmcp";

const root = document.getElementById("app") as HTMLElement;

try {
  await takeToken();
  offerPages(await getJson<ServerView>("api/server"));
  const lab = new Lab();
  render(<LabPage lab={lab} webmcp={new WebMcp(lab)} />, root);
} catch (error) {
  render(<Notice tone="bad" text={messageOf(error)} />, root);
}
