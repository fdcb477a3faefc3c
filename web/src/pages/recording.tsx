import { effect, untracked } from "@preact/signals";
import { EXPORTED, FolderSource, ServerSource } from "../api/source";
import type { ServerView } from "../api/types";
import { Board } from "../panels/board";
import { DeskScene } from "../panels/desk";
import { Opener, OpenerNotice } from "../panels/opener";
import { Labels, RunNotice, RunStatus, Steps } from "../panels/status";
import { seekToLink, Transport } from "../panels/transport";
import { Clip } from "../playback/clip";
import { Player } from "../playback/player";
import { Show } from "../playback/show";
import { reducedMotion } from "../scene/viewport";
import { loadRig } from "../typing/rig";
import { KeySounds } from "../typing/sounds";
import { Notice } from "../ui/parts";
import { Shell } from "../ui/shell";

const STUDY = "~study.";

export async function recording({ recordings: listed }: Pick<ServerView, "recordings">) {
  const [rig, sounds] = await Promise.all([loadRig(), KeySounds.load()]);
  const wanted = new URLSearchParams(location.search).get("run");
  // A study has too many attempts to list, so one joins the list when a link names it.
  const recordings =
    wanted?.startsWith(STUDY) && !EXPORTED
      ? [{ name: wanted, title: wanted.slice(STUDY.length) }, ...listed]
      : listed;
  const found = recordings.find(({ name }) => name === wanted);
  const name = (found ?? recordings[0])?.name ?? "";
  const mistaken = wanted !== null && !found && !EXPORTED;
  // So that a copied link still names this run once there are newer ones.
  if (!EXPORTED)
    history.replaceState(null, "", `?${new URLSearchParams({ run: name })}${mistaken ? "" : location.hash}`);

  // The desk's monitor ends up in clips, so it shows masked text.
  const source = EXPORTED ? new FolderSource() : new ServerSource(name);
  const player = new Player(source, { live: false, rig, sounds, masked: true });
  const show = new Show(player);
  const clip = new Clip(show, sounds);
  let begun = false;
  effect(() => {
    if (begun || !player.status.value || player.end.value === 0) return;
    begun = true;
    untracked(() => seekToLink(player) || reducedMotion.matches || player.play());
  });
  addEventListener("hashchange", () => seekToLink(player));

  return function Recording() {
    return (
      <Shell page="Recording" labels={<Labels player={player} />}>
        <div class="row toolbar">
          <Steps show={show} />
          <div class="row push">
            <RunStatus player={player} />
            {!EXPORTED && <Opener />}
            {!EXPORTED && (
              <select
                aria-label="Recording"
                value={name}
                onChange={(event) =>
                  location.assign(`?${new URLSearchParams({ run: event.currentTarget.value })}`)
                }
              >
                {recordings.map(({ name, title }) => (
                  <option key={name} value={name}>
                    {title}
                  </option>
                ))}
              </select>
            )}
          </div>
        </div>
        {mistaken && (
          <Notice tone="caution" text={`There is no run called ${wanted} here, so another one is shown.`} />
        )}
        <OpenerNotice />
        <RunNotice player={player} />
        <Board show={show} layout="recording" onCloud={(cloud) => Object.assign(clip, { cloud })}>
          <DeskScene
            rig={rig}
            typist={show.typist}
            screen={show.screen}
            onReady={(desk) => Object.assign(clip, { desk })}
          />
        </Board>
        <Transport player={player} sounds={sounds} clip={clip} />
      </Shell>
    );
  };
}
