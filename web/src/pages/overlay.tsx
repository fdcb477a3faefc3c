// A 16:9 picture for streaming software. It has no controls, never asks for the token, and shows masked text.
import { effect, untracked } from "@preact/signals";
import { ServerSource } from "../api/source";
import type { ServerView } from "../api/types";
import { Pips } from "../panels/agent";
import { SomaCloud } from "../panels/brain";
import { explain } from "../panels/choice";
import { DeskScene } from "../panels/desk";
import { Hud } from "../panels/hud";
import { Labels, RunStatus, Steps } from "../panels/status";
import { Monitor } from "../panels/terminal";
import { Player } from "../playback/player";
import { Show } from "../playback/show";
import { loadRig } from "../typing/rig";
import { KeySounds } from "../typing/sounds";
import { plural, words } from "../ui/parts";

// Nobody can press "Jump to live" on a stream.
const MOST_TURNS_BEHIND = 3;

export async function overlay(server: ServerView) {
  const [rig, sounds] = await Promise.all([loadRig(), KeySounds.load()]);
  const live = server.run !== null;
  const source = new ServerSource(server.run ?? server.recordings[0]?.name ?? "");
  const player = new Player(source, { live, rig, sounds, masked: true });
  const show = new Show(player);
  document.title = "Overlay · flyorch";
  sounds.invite(); // streaming software allows sound without a click
  addEventListener("click", () => sounds.wake());
  effect(() => {
    if (!live && player.end.value > 0 && !player.playing.value)
      untracked(() => setTimeout(() => player.play()));
    const late = player.running.value && player.turnsBehind.value > MOST_TURNS_BEHIND;
    if (live && late && show.step.value === "See") untracked(() => player.jumpToLive());
  });

  return function Overlay() {
    const turn = show.turn.value;
    const [decision, score] = [turn?.decision, turn?.after ?? turn?.before];
    const grid = player.run.value?.has_anatomy ? player.library.positions().value : undefined;
    const behind = live ? player.turnsBehind.value : 0;
    return (
      <main class="overlay">
        <DeskScene
          rig={rig}
          typist={show.typist}
          screen={show.screen}
          instead={<Monitor screen={show.screen} />}
        />
        <div class="vitals">
          {grid && <SomaCloud show={show} grid={grid} />}
          <Hud show={show} />
        </div>
        <div class="lower-third">
          <h1>
            <img src="static/icon.svg" alt="" />
            flyorch
          </h1>
          <p class={`said ${decision?.instruction ?? ""}`}>
            {decision && <strong>{words(decision.instruction)}</strong>}
            <span>
              {decision
                ? explain(decision)
                : "A simulated fly brain picks a coding agent's next instruction."}
            </span>
          </p>
          {score && (
            <p class="score">
              <Pips passed={score.passed} total={score.total} />
              <strong>
                {score.passed}/{score.total}
              </strong>
            </p>
          )}
          <div class="row credits">
            {live ? <RunStatus player={player} /> : <span class="chip">Replay</span>}
            {behind > 0 && <span class="chip caution">{plural(behind, "turn")} behind</span>}
            <Labels player={player} />
            <span class="chip">Body motion is procedural</span>
            <span class="push">
              <Steps show={show} />
            </span>
          </div>
        </div>
      </main>
    );
  };
}
