// A playhead on a run's timeline. Live viewing is playback of a timeline that is still growing.
import { batch, computed, signal } from "@preact/signals";
import type { Source } from "../api/source";
import type { Moment, StatusView } from "../api/types";
import { Clock } from "../typing/clock";
import type { Rig } from "../typing/rig";
import { Script } from "../typing/script";
import type { KeySounds } from "../typing/sounds";
import { Library } from "./library";
import { Timeline } from "./timeline";

const TICK_MS = 25;
const FASTEST_AUDIBLE = 2;
const JUST_STARTED_MS = 30_000;
const LOOK_AHEAD_MS = 2500;
/** As many as the library holds. */
const MOST_TURNS_AHEAD = 32;

export interface Options {
  live: boolean;
  /** Given where a fly types the instructions. */
  rig?: Rig;
  sounds?: KeySounds;
  masked?: boolean;
}

export class Player {
  readonly library: Library;
  timeline: Timeline;
  readonly status = signal<StatusView | null>(null);
  /** The connection has dropped. Playback goes on with what has been fetched. */
  readonly lost = signal(false);
  readonly playing = signal(false);
  readonly speed = signal(1);
  readonly position = signal(0);
  /** Changes whenever the timeline does. */
  private readonly revision = signal(0);
  private readonly clock = new Clock();
  private readonly stopFollowing: () => void;
  private readonly timer = window.setInterval(() => this.tick(), TICK_MS);
  private joined = false;

  readonly beat = computed(() => this.current().at(this.position.value));
  readonly offset = computed(() => this.position.value - (this.beat.value?.start ?? 0));
  readonly run = computed(() => this.current().runAt(this.beat.value));
  readonly end = computed(() => this.current().end);
  readonly atEnd = computed(() => this.position.value >= this.end.value);
  readonly running = computed(() => this.status.value?.status === "running");
  readonly turnsBehind = computed(() => {
    const index = this.beat.value?.moment.index ?? 0;
    return this.current().turns.filter((turn) => turn.moment.index > index).length;
  });

  constructor(
    source: Source,
    readonly options: Options,
  ) {
    this.library = new Library(source);
    this.timeline = this.emptyTimeline();
    this.stopFollowing = source.follow({
      moment: (moment) => this.receive(moment),
      status: (status) => this.caughtUp(status),
      emptied: () => this.startOver(),
      dropped: () => {
        this.lost.value = true;
      },
    });
  }

  current(): Timeline {
    this.revision.value;
    return this.timeline;
  }

  /** Finer than `position`, for a frame that is being drawn. */
  now(): number {
    return Math.min(this.clock.now(), this.timeline.end);
  }

  play(): void {
    if (!this.options.live && this.atEnd.value && !this.running.value) this.seek(0);
    this.clock.run(this.speed.value);
    this.playing.value = true;
  }

  pause(): void {
    this.clock.stop();
    this.playing.value = false;
    this.seek(this.now());
  }

  setSpeed(speed: number): void {
    this.speed.value = speed;
    this.options.sounds?.stop();
    if (this.playing.value) this.clock.run(speed);
  }

  seek(position: number): void {
    this.options.sounds?.stop();
    this.clock.seek(Math.max(0, Math.min(position, this.timeline.end)));
    this.position.value = this.now();
  }

  /** A turn plays from its start. While paused, that would be empty, so its results are shown. */
  pickTurn(place: number): void {
    const { turns, end } = this.timeline;
    const next = turns[place + 1];
    this.seek(this.playing.value ? (turns[place]?.start ?? end) : next ? next.start - 1 : end);
  }

  /** In play, back goes to the start of this turn first, as on a music player. */
  skipTurn(direction: 1 | -1): void {
    const { turns, end } = this.timeline;
    const position = this.position.value;
    if (!this.playing.value)
      this.pickTurn(Math.max(0, turns.length - 1 - this.turnsBehind.value + direction));
    else if (direction > 0) this.seek(turns.find((turn) => turn.start > position)?.start ?? end);
    else this.seek(turns.findLast((turn) => turn.start < position - 700)?.start ?? 0);
  }

  jumpToLive(): void {
    const { turns, end } = this.timeline;
    this.seek(this.running.value ? Math.max(this.position.value, turns.at(-1)?.start ?? 0) : end);
    this.play();
  }

  dispose(): void {
    clearInterval(this.timer);
    this.stopFollowing();
    this.options.sounds?.stop();
    this.library.clear();
  }

  private emptyTimeline(): Timeline {
    const { rig } = this.options;
    return new Timeline(rig && ((sentence) => new Script(sentence, rig)));
  }

  private startOver(): void {
    if (this.timeline.beats.length === 0) return;
    this.timeline = this.emptyTimeline();
    this.library.clear();
    this.seek(0);
    this.revision.value++;
  }

  private receive(moment: Moment): void {
    if (moment.index === 0) this.startOver();
    this.timeline.add(moment);
    if (!this.joined) return; // the backlog is shown once, when it has all come
    this.library.forgetProblems();
    this.revision.value++;
    this.fetchAhead(moment);
  }

  private caughtUp(status: StatusView): void {
    if (!this.lost.value && JSON.stringify(status) === JSON.stringify(this.status.value)) return;
    this.library.forgetProblems();
    batch(() => {
      this.status.value = status;
      this.lost.value = false;
      this.revision.value++;
    });
    if (this.joined) return;
    this.joined = true;
    if (!this.options.live) return;
    // Whoever opens the page as a run begins wants to see all of it.
    const { beats } = this.timeline;
    const justStarted = Date.now() - Date.parse(beats[0]?.moment.time ?? "") < JUST_STARTED_MS;
    if (!(justStarted && this.running.value)) this.jumpToLive();
    this.play();
    const index = this.beat.value?.moment.index ?? 0;
    for (const { moment } of beats.slice(index)) this.fetchAhead(moment);
  }

  /** The page falls behind a quick run, and that run's server may end with it. */
  private fetchAhead({ turn }: Moment): void {
    if (this.options.live && turn && this.turnsBehind.value < MOST_TURNS_AHEAD)
      this.library.prefetch(turn, this.options.masked ?? false);
  }

  /** The playhead waits for bins that have not come yet. */
  private limit(): number {
    const beat = this.beat.value;
    const turn = beat?.moment.turn;
    const phase = beat?.moment.phase;
    if (!beat || beat.moment.attempt?.basis === "none") return this.timeline.end;
    const address = phase === "observe" ? turn?.bins : phase === "feedback" && turn?.feedback?.bins;
    const bins = address ? this.library.bins(address) : null;
    if (!bins || bins.settled.value || bins.problem.value) return this.timeline.end;
    const { lead, bin } = beat.pace;
    const loaded = beat.start + Math.min(beat.duration - 1, lead + bins.items.value.length * bin);
    return Math.max(loaded, this.position.value);
  }

  private tick(): void {
    if (!this.playing.value) return;
    const limit = this.limit();
    if (this.clock.now() > limit) this.clock.seek(limit);
    this.position.value = Math.min(this.clock.now(), limit);
    const beat = this.beat.value;
    if (beat?.script && this.speed.value <= FASTEST_AUDIBLE) {
      this.options.sounds?.follow(beat.script, this.offset.value, this.speed.value);
    }
    if (!this.options.live && this.atEnd.value && !this.running.value) this.pause();
    const coming = this.timeline.at(this.position.value + LOOK_AHEAD_MS * this.speed.value)?.moment.turn;
    if (coming) this.library.prefetch(coming, this.options.masked ?? false);
  }
}
