import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { messageOf } from "../api/http";
import type { Viewport } from "../scene/viewport";
import { Absent } from "./parts";

export interface Subject {
  viewport: Viewport;
  load(): Promise<void>;
}

interface Props<T extends Subject> {
  name: string;
  description: string;
  /** Called once. It throws where there is no WebGL. */
  create: (canvas: HTMLCanvasElement) => T;
  instead?: ComponentChildren;
}

/** A 3D view, or a line of text where the browser cannot draw one. */
export function Scene<T extends Subject>({ name, description, create, instead }: Props<T>) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const problem = useSignal("");
  useEffect(() => {
    try {
      const subject = create(canvas.current as HTMLCanvasElement);
      subject.load().catch((error) => {
        problem.value = `The 3D view did not load (${messageOf(error)}). Reload the page.`;
      });
      return () => subject.viewport.dispose();
    } catch {
      problem.value = "The 3D view needs WebGL, which is off in this browser. The 2D panels still work.";
    }
  }, []);
  return (
    <div class={`scene scene-${name}`}>
      {problem.value ? (
        (instead ?? <Absent>{problem.value}</Absent>)
      ) : (
        <canvas ref={canvas} role="img" aria-label={description} />
      )}
    </div>
  );
}
