import "../styles/lab.css";
import "../styles/workflow.css";
import "../styles/replay.css";
import "../styles/results.css";
import { render } from "preact";
import { takeToken } from "../api/access";
import { getJson, messageOf } from "../api/http";
import { followLaunches } from "../api/launch";
import type { ServerView } from "../api/types";
import { Notice } from "../ui/parts";
import { Lacking } from "../ui/server";
import { offerPages } from "../ui/shell";
import { lab } from "./client";
import { LabPage } from "./page";

const root = document.getElementById("app") as HTMLElement;

try {
  await takeToken();
  await followLaunches();
  const server = offerPages(await getJson<ServerView>("api/server"));
  if (server.lab) lab.follow();
  render(server.lab ? <LabPage /> : <Lacking page="Lab" />, root);
} catch (error) {
  render(<Notice tone="bad" text={messageOf(error)} />, root);
}
