// A 16:9 picture for streaming software. It has no controls, needs no token, and shows masked text.
import { effect, signal, untracked } from "@preact/signals";
import { getJson } from "../api/http";
import { ServerSource } from "../api/source";
import type { ServerView } from "../api/types";
import { Pips } from "../panels/agent";
import { SomaCloud } from "../panels/brain";
import { DeskScene } from "../panels/desk";
import { Hud } from "../panels/hud";
import { Narration, Said } from "../panels/said";
import { Steps } from "../panels/status";
import { Monitor } from "../panels/terminal";
import { Player } from "../playback/player";
import { Show } from "../playback/show";
import { placesOf } from "../playback/story";
import { loadRig } from "../typing/rig";
import { KeySounds } from "../typing/sounds";
import { plural } from "../ui/format";
import { OutcomeChips } from "../ui/outcome";
import { Labels, WithCode } from "../ui/parts";

// Nobody can press "Jump to live" on a stream.
const MOST_TURNS_BEHIND = 3;
const ITEM_POLL_MS = 3000;

export async function overlay(server: ServerView) {
  const [rig, sounds] = await Promise.all([loadRig(), KeySounds.load()]);
  const live = server.run !== null;
  const names = server.run === null ? server.recordings.map(({ name }) => name) : [server.run];
  const open = (name: string) => {
    const player = new Player(new ServerSource(name, true), { live, rig, sounds, masked: true });
    return { name, show: new Show(player) };
  };
  const current = signal(open(names.shift() ?? ""));
  const turnTo = (name: string) => {
    current.peek().show.player.dispose();
    current.value = untracked(() => open(name));
  };
  // A queue goes on to its next item.
  if (server.run !== server.work)
    setInterval(async () => {
      if (!current.value.show.isOver.value) return;
      const { run } = await getJson<ServerView>("api/server").catch(() => ({ run: null }));
      if (run && run !== current.value.name) turnTo(run);
    }, ITEM_POLL_MS);
  document.title = "Overlay · flyorch";
  sounds.invite(); // streaming software allows sound without a click
  addEventListener("click", () => sounds.wake());
  effect(() => {
    const { show } = current.value;
    const { player } = show;
    // Nobody can choose another recording on a stream, so one with nothing to play is passed over.
    if (names.length > 0 && player.status.value && player.current().turns.length === 0)
      turnTo(names.shift() ?? "");
    if (!live && player.end.value > 0 && !player.playing.value)
      untracked(() => setTimeout(() => player.play()));
    const late = player.running.value && player.turnsBehind.value > MOST_TURNS_BEHIND;
    if (live && late && show.step.value === "See") untracked(() => player.jumpToLive());
  });

  return function Overlay() {
    const { name, show } = current.value;
    const { player } = show;
    const score = show.turn.value?.after ?? show.turn.value?.before;
    const grid = show.hasCircuits.value ? undefined : show.places.value?.value;
    const status = player.status.value;
    const isHalted = player.atEnd.value && (!player.running.value || status?.tone === "caution");
    const ending = live && isHalted && status?.message;
    // The run's status is of its latest moment, and would give away what is still to be played.
    const isCurrent = live && (player.atEnd.value || (player.lost.value && player.running.value));
    const isLive = live && player.running.value;
    const behind = isLive ? player.turnsBehind.value : 0;
    return (
      <main class="overlay" key={name}>
        <DeskScene
          rig={rig}
          typist={show.typist}
          reaction={show.reaction}
          screen={show.screen}
          instead={<Monitor screen={show.screen} />}
        />
        <Narration show={show} />
        <div class="vitals">
          {grid && <SomaCloud show={show} grid={grid} />}
          <Hud show={show} />
        </div>
        <div class="lower-third">
          <h1>
            <img src="static/icon.svg" alt="" />
            flyorch
          </h1>
          {ending ? (
            <p class="said ending">
              <span>
                <WithCode text={ending} />
              </span>
            </p>
          ) : (
            <Said show={show} />
          )}
          {score && (
            <p class="score">
              <Pips passed={score.passed} total={score.total} />
              <strong>
                {score.passed}/{score.total}
              </strong>
            </p>
          )}
          <div class="row credits">
            {isCurrent ? (
              <OutcomeChips status={status} lost={player.lost.value} />
            ) : (
              <span class={isLive ? "chip status lively" : "chip"}>{isLive ? "Live" : "Replay"}</span>
            )}
            {behind > 0 && <span class="chip caution">{plural(behind, "turn")} behind</span>}
            <Labels of={player.run.value} />
            <span class="chip">Body motion is procedural</span>
            {grid && placesOf(show) && <span class="chip">{placesOf(show)}</span>}
            <span class="push">
              <Steps show={show} />
            </span>
          </div>
        </div>
      </main>
    );
  };
}
