import { computed, effect, signal } from "@preact/signals";
import { locked } from "../api/access";
import { reachable } from "../api/launch";
import { ServerSource } from "../api/source";
import type { ServerView } from "../api/types";
import { DeskScene } from "../panels/desk";
import { Hud } from "../panels/hud";
import { Narration, Said } from "../panels/said";
import { Following, RunOutcome, Steps } from "../panels/status";
import { Monitor } from "../panels/terminal";
import { Undo } from "../panels/undo";
import { Player } from "../playback/player";
import { Show } from "../playback/show";
import { leaveWhenEnded } from "../result/leading";
import { loadRig } from "../typing/rig";
import { charactersOf } from "../typing/script";
import { Session } from "../typing/session";
import { KeySounds } from "../typing/sounds";
import { useDraft } from "../ui/draft";
import { Connection } from "../ui/outcome";
import { Button, Labels, SoundButton, Switch, words } from "../ui/parts";
import { Shell } from "../ui/shell";

const MOST_CHARACTERS = 2000;
const FIRST_PROMPTS = {
  practice: "Fix the discount function while preserving the tests.",
  agent: "Look at this project and say what it does.",
};

function Composer({ session, sounds }: { session: Session; sounds: KeySounds }) {
  const mode = session.agent ? "agent" : "practice";
  const prompt = useDraft(mode, FIRST_PROMPTS[mode]);
  const [stage, busy, desk] = [session.stage.value, session.busy.value, session.desk.value];
  const spent = desk?.reached;
  const tooLong = charactersOf(prompt.value).length > MOST_CHARACTERS;
  const barred = Boolean(spent) || (session.agent !== null && locked.value);
  const ready = stage === "paused" || (!busy && !barred && !tooLong && prompt.value.trim() !== "");
  const play = () => ready && session.play(prompt.value);
  return (
    <div class="composer">
      <div class="row">
        <label for="prompt" class="eyebrow">
          Prompt
        </label>
        {desk?.spent && <span class="muted push spent">{desk.spent}</span>}
      </div>
      <textarea
        id="prompt"
        rows={2}
        value={prompt}
        readOnly={busy}
        spellcheck={false}
        onInput={(event) => {
          prompt.value = event.currentTarget.value;
        }}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && play()}
      />
      {tooLong && <p class="problem">A prompt may have 2,000 characters at most. Shorten it.</p>}
      {spent && !busy && <p class="problem">{spent}</p>}
      <div class="row">
        <Button icon="play" class="primary" disabled={!ready} onClick={play}>
          Play
        </Button>
        <Button icon="pause" disabled={stage !== "typing"} onClick={() => session.pause()}>
          Pause
        </Button>
        <Button icon="cancel" disabled={!busy} onClick={() => session.cancel()}>
          Cancel
        </Button>
        <SoundButton sounds={sounds} />
        <span class="muted push stage" role="status">
          {session.agent && !reachable.value ? "Disconnected" : words(stage)}
          {desk && ` · ${desk.calls_used} of ${desk.max_calls} calls used`}
        </span>
      </div>
    </div>
  );
}

function Follower({ show, sounds }: { show: Show; sounds: KeySounds }) {
  return (
    <div class="composer">
      <Steps show={show} />
      <Said show={show} />
      <div class="row">
        <Following player={show.player} />
        <SoundButton sounds={sounds} />
      </div>
    </div>
  );
}

export async function workstation(server: ServerView) {
  const [rig, sounds] = await Promise.all([loadRig(), KeySounds.load()]);
  const session = new Session(rig, sounds, server.agent);
  await session.restore();
  const following = signal(server.run !== null && !server.agent);
  const show = signal<Show | null>(null);
  effect(() => {
    if (!following.value || server.run === null) return;
    session.pause();
    const player = new Player(new ServerSource(server.run), { live: true, rig, sounds });
    show.value = new Show(player);
    const stay = leaveWhenEnded(server, player);
    return () => {
      stay();
      player.dispose();
      show.value = null;
    };
  });
  sounds.on.value = !following.value; // here nothing sounds before Play is clicked
  // An audio device takes a moment to open, which would make the first taps late.
  addEventListener("pointerdown", () => sounds.wake(), { once: true });
  const screen = computed(() => (show.value ?? session).screen.value);
  const typist = () => (show.peek() ?? session).typist();
  const reaction = () => show.value?.reaction() ?? null;

  return function Workstation() {
    const followed = show.value;
    const undoable = session.busy.value ? null : session.desk.value?.undoable;
    const labels = (
      <>
        <span class="chip">Brain: not running</span>
        <span class={server.agent ? "chip lively" : "chip"}>
          {server.agent ? `Agent: ${server.agent}` : "Practice: nothing is sent"}
        </span>
      </>
    );
    const gone = server.agent && <Connection lost={!reachable.value} />;
    const status = followed ? <RunOutcome player={followed.player} /> : gone;
    return (
      <Shell
        page="Workstation"
        labels={followed ? <Labels of={followed.player.run.value} /> : labels}
        acts={server.agent !== null && !followed}
        status={status}
      >
        <div class="workstation">
          <DeskScene rig={rig} typist={typist} reaction={reaction} screen={screen} />
          {followed && <Narration show={followed} />}
          {followed && <Hud show={followed} />}
          {!followed && undoable && <Undo key={undoable.id} session={session} call={undoable} />}
          {server.run !== null && (
            <div class="modes">
              <Switch
                first={following}
                names={["Follow the run", server.agent ? "Send a prompt" : "Practice"]}
              />
            </div>
          )}
          <div class="dock">
            {followed ? (
              <Follower show={followed} sounds={sounds} />
            ) : (
              <Composer session={session} sounds={sounds} />
            )}
            <Monitor screen={screen} />
          </div>
        </div>
      </Shell>
    );
  };
}
