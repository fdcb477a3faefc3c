import type { ReadonlySignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Line } from "../api/types";
import type { Screen } from "../scene/monitor";

const MOST_LINES = 400;

/** A box that scrolls by keyboard too. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <section class="scroller" tabIndex={0} aria-label={label}>
      {children}
    </section>
  );
}

interface Props {
  prompt: string;
  typing: boolean;
  lines: Line[];
}

/** Follows its end, unless the reader has scrolled away from it. */
export function Terminal({ prompt, typing, lines }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const follow = () => {
    if (box.current && following.current) box.current.scrollTop = box.current.scrollHeight;
  };
  useLayoutEffect(follow);
  useLayoutEffect(() => {
    const resizing = new ResizeObserver(follow);
    if (box.current) resizing.observe(box.current);
    return () => resizing.disconnect();
  }, []);
  const onScroll = () => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = box.current ?? {};
    following.current = scrollHeight - scrollTop - clientHeight < 24;
  };
  const first = Math.max(0, lines.length - MOST_LINES);
  return (
    <div
      ref={box}
      class="terminal"
      role="log"
      aria-live="off"
      aria-label="Terminal"
      tabIndex={0}
      onScroll={onScroll}
    >
      <pre class={typing ? "typed typing" : "typed"}>{prompt}</pre>
      {first > 0 && <pre>({first} earlier lines are not shown)</pre>}
      {lines.slice(first).map(({ kind, text }, index) => (
        <pre key={first + index} data-kind={kind}>
          {text}
        </pre>
      ))}
    </div>
  );
}

/** What the monitor on the desk shows, as text. */
export function Monitor({ screen }: { screen: ReadonlySignal<Screen> }) {
  const { prompt, typing, lines } = screen.value;
  return <Terminal prompt={prompt} typing={typing} lines={lines} />;
}
