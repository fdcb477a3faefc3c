import { type ReadonlySignal, useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Desk, type Typist } from "../scene/desk";
import type { Screen } from "../scene/monitor";
import type { Rig } from "../typing/rig";
import { Scene } from "../ui/scene";

interface Props {
  rig: Rig;
  typist: Typist;
  screen: ReadonlySignal<Screen>;
  onReady?: (desk: Desk) => void;
  /** Shown where there is no WebGL. */
  instead?: ComponentChildren;
}

export function DeskScene({ rig, typist, screen, onReady, instead }: Props) {
  const desk = useSignal<Desk | null>(null);
  useSignalEffect(() => desk.value?.show(screen.value));
  const create = (canvas: HTMLCanvasElement) => {
    const made = new Desk(canvas, rig, typist);
    desk.value = made;
    onReady?.(made);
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
