// Small pieces that every page uses.
import type { Signal } from "@preact/signals";
import type { ComponentChildren, ComponentProps } from "preact";
import type { Meter } from "../api/types";
import type { KeySounds } from "../typing/sounds";
import { Icon, type IconName } from "./icon";

export { count, plural, words } from "./format";

interface PanelProps {
  name: string;
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ name, title, aside, children }: PanelProps) {
  return (
    <section class={`panel panel-${name}`} aria-label={title}>
      <header>
        <h2 class="eyebrow">{title}</h2>
        <span class="aside">{aside}</span>
      </header>
      {children}
    </section>
  );
}

/** It submits no form. */
export function Button({ icon, children, ...rest }: ComponentProps<"button"> & { icon?: IconName }) {
  return (
    <button type="button" {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface SelectProps<Value> {
  label: string;
  value: Value;
  options: [value: Value, text: string][];
  onChange: (value: Value) => void;
  class?: string;
  disabled?: boolean;
}

export function Select<Value extends string | number>({
  label,
  options,
  onChange,
  ...rest
}: SelectProps<Value>) {
  const choose = ({ selectedIndex }: HTMLSelectElement) =>
    onChange(options[selectedIndex]?.[0] ?? rest.value);
  return (
    <select aria-label={label} onChange={(event) => choose(event.currentTarget)} {...rest}>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A column with no name gets an empty cell, which a study's table fills with whiskers. */
export function Table({ names, ...table }: { names: string[]; class?: string; children: ComponentChildren }) {
  return (
    <table class={table.class}>
      <thead>
        <tr>
          {names.map((name, index) =>
            name ? <th key={index}>{name}</th> : <td key={index} class="whisker" />,
          )}
        </tr>
      </thead>
      <tbody>{table.children}</tbody>
    </table>
  );
}

type Sources = { brain: string; synthetic?: boolean | undefined; backend?: string };

/** Names the brain and the agent that a page's results are from. */
export function Labels({ of }: { of: Sources | null | undefined }) {
  const { brain, synthetic, backend }: Sources = of ?? { brain: "none yet", backend: "none yet" };
  return (
    <>
      <span class={synthetic ? "chip caution" : "chip"}>Brain: {brain}</span>
      {backend && <span class="chip">Agent: {backend}</span>}
    </>
  );
}

/** Stands where data would be, and says why there is none. */
export function Absent({ children }: { children: ComponentChildren }) {
  return (
    <div class="absent">
      <p>{children}</p>
    </div>
  );
}

// A path in one of our commands is quoted for the shell, and may hold any character. A list quotes others.
const CODE = /`(?<!^- .*)(flyorch (?:'[^']*'|"'"|[^`'"])*|[^`\n]*)`/m;

/** A message from the server, with any `command` in it set as code. */
export function WithCode({ text }: { text: string }) {
  return <>{text.split(CODE).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Notice({ tone = "", text }: { tone?: string; text: string }) {
  return (
    <p class={`notice ${tone}`} role="status">
      <WithCode text={text} />
    </p>
  );
}

export function Stats({ values, look = "stats" }: { values: Record<string, string>; look?: string }) {
  return (
    <dl class={look}>
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function MeterRow({ name, text, share }: Meter) {
  return (
    <div class="meter">
      <span class="muted">{name}</span>
      <span>{text}</span>
      {share !== null && <progress value={share} aria-label={name} />}
    </div>
  );
}

/** Two modes, of which `first` says whether the first is on. */
export function Switch({ first, names }: { first: Signal<boolean>; names: [string, string] }) {
  return (
    <span class="switch">
      {names.map((name, index) => (
        <Button
          key={name}
          aria-pressed={first.value === (index === 0)}
          onClick={() => {
            first.value = index === 0;
          }}
        >
          {name}
        </Button>
      ))}
    </span>
  );
}

export function SoundButton({ sounds }: { sounds: KeySounds }) {
  return (
    <Button icon={sounds.on.value ? "sound" : "silent"} onClick={() => sounds.toggle()}>
      <span>Sound {sounds.on.value ? "on" : "off"}</span>
    </Button>
  );
}
