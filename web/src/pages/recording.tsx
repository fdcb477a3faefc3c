import { effect, signal, untracked } from "@preact/signals";
import { EXPORTED, FolderSource, ServerSource } from "../api/source";
import type { ServerView } from "../api/types";
import { Board } from "../panels/board";
import { DeskScene } from "../panels/desk";
import { Opener, OpenerNotice } from "../panels/opener";
import { Narration, Said } from "../panels/said";
import { RunOutcome, Steps } from "../panels/status";
import { Transport } from "../panels/transport";
import { Clip } from "../playback/clip";
import { followLink, linkedRun } from "../playback/links";
import { Player } from "../playback/player";
import { Show } from "../playback/show";
import { reducedMotion } from "../scene/viewport";
import { loadRig } from "../typing/rig";
import { KeySounds } from "../typing/sounds";
import { Labels, Notice, Select } from "../ui/parts";
import { Shell } from "../ui/shell";

export async function recording({ recordings: listed }: Pick<ServerView, "recordings">) {
  const [rig, sounds] = await Promise.all([loadRig(), KeySounds.load()]);
  const wanted = EXPORTED ? null : await linkedRun();
  // Studies and queues have too many runs to list, and a run that is not here must not be taken for another.
  const recordings =
    wanted && !listed.some(({ name }) => name === wanted.name) ? [wanted, ...listed] : listed;
  const name = wanted?.name ?? recordings[0]?.name ?? "";
  // So that a copied link still names this run once there are newer ones.
  if (!EXPORTED && wanted === null)
    history.replaceState(null, "", `?${new URLSearchParams({ run: name })}${location.hash}`);

  // The desk's monitor ends up in clips, so it shows masked text.
  const source = EXPORTED ? new FolderSource() : new ServerSource(name);
  const player = new Player(source, { live: false, rig, sounds, masked: true });
  const show = new Show(player);
  const clip = new Clip(player, name);
  const linkProblem = signal<string | null>(null);
  const follow = () => {
    linkProblem.value = followLink(player, location);
  };
  let begunWith: string | undefined;
  effect(() => {
    const id = player.run.value?.id;
    if (id === begunWith || !player.status.value || player.end.value === 0) return;
    begunWith = id;
    untracked(() => {
      follow();
      if (linkProblem.value === null && !reducedMotion.matches) player.play();
    });
  });
  effect(() => {
    if (player.playing.value) linkProblem.value = null;
  });
  addEventListener("hashchange", follow);

  return function Recording() {
    return (
      <Shell
        page="Recording"
        run={name}
        labels={<Labels of={player.run.value} />}
        status={<RunOutcome player={player} />}
      >
        <div class="row toolbar">
          <Steps show={show} />
          <div class="row push">
            {!EXPORTED && <Opener />}
            {!EXPORTED && (
              <Select
                label="Recording"
                value={name}
                options={recordings.map(({ name, title }) => [name, title])}
                onChange={(run) => location.assign(`?${new URLSearchParams({ run })}`)}
              />
            )}
          </div>
        </div>
        {linkProblem.value && <Notice tone="caution" text={linkProblem.value} />}
        <OpenerNotice lost={player.lost.value} />
        <Board show={show} layout="recording">
          <div class="stage-desk">
            <DeskScene rig={rig} typist={show.typist} reaction={show.reaction} screen={show.screen} />
            <Narration show={show} />
            <Said show={show} />
          </div>
        </Board>
        <Transport player={player} sounds={sounds} clip={clip} />
      </Shell>
    );
  };
}
