import { effect, type ReadonlySignal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Desk, type Typist } from "../scene/desk";
import type { Screen } from "../scene/monitor";
import type { Reaction } from "../scene/reaction";
import type { Rig } from "../typing/rig";
import { Scene } from "../ui/scene";

interface Props {
  rig: Rig;
  typist: Typist;
  reaction: () => Reaction | null;
  screen: ReadonlySignal<Screen>;
  /** Shown where there is no WebGL. */
  instead?: ComponentChildren;
}

export function DeskScene({ rig, typist, reaction, screen, instead }: Props) {
  const desk = useSignal<Desk | null>(null);
  // A plain effect runs at once. The hook's would wait for a frame, and the monitor would trail the claws.
  useEffect(() => effect(() => desk.value?.show(screen.value)), [screen]);
  useEffect(
    () =>
      effect(() => {
        reaction();
        desk.value?.viewport.invalidate();
      }),
    [reaction],
  );
  const create = (canvas: HTMLCanvasElement) => {
    const made = new Desk(canvas, rig, typist, reaction);
    desk.value = made;
    return made;
  };
  return (
    <Scene
      name="desk"
      description="A fruit fly at a keyboard, in front of a monitor"
      create={create}
      instead={instead}
    />
  );
}
