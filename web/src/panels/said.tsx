// The words that go with the fly.
import type { Show } from "../playback/show";
import { situationOf } from "../playback/story";

export function Situation({ show }: { show: Show }) {
  const { event, sensed } = situationOf(show);
  return (
    <p class="situation">
      <strong>{event}</strong> {sensed}
    </p>
  );
}

export function Said({ show }: { show: Show }) {
  const { headline, detail, tone } = show.caption.value;
  return (
    <p class={`said ${tone}`}>
      {headline && <strong>{headline}</strong>}
      <span>{detail}</span>
    </p>
  );
}

/** This lies over the desk. */
export function Narration({ show }: { show: Show }) {
  return (
    <div class="narration">
      <Situation show={show} />
      <p class="gesture">{show.gesture}</p>
    </div>
  );
}
