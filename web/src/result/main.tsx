import "../styles/result.css";
import "../styles/diff.css";
import { render } from "preact";
import { takeToken } from "../api/access";
import { getJson, messageOf } from "../api/http";
import { EXPORTED } from "../api/source";
import type { ServerView } from "../api/types";
import { linkedRun } from "../playback/links";
import { Notice } from "../ui/parts";
import { offerPages } from "../ui/shell";
import { ResultPage } from "./page";
import { Work } from "./work";

const root = document.getElementById("app") as HTMLElement;

async function open() {
  if (EXPORTED) return <ResultPage work={new Work("")} listed={[]} />;
  await takeToken();
  const server = offerPages(await getJson<ServerView>("api/server"));
  const name = (await linkedRun())?.name ?? server.results[0]?.name ?? "";
  return <ResultPage work={new Work(name)} listed={server.results} />;
}

try {
  render(await open(), root);
} catch (error) {
  render(<Notice tone="bad" text={messageOf(error)} />, root);
}
