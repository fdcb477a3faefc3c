import type { Quantity } from "../../api/types";
import { Field } from "../parts";

interface Props {
  label: string;
  name: string;
  among: Pick<Quantity, "name" | "label">[];
  first?: string;
  onChange?: (name: string) => void;
}

export function Choice({ label, name, among, first, onChange }: Props) {
  return (
    <Field label={label}>
      <select name={name} aria-label={label} onChange={(event) => onChange?.(event.currentTarget.value)}>
        {among.map((option) => (
          <option key={option.name} value={option.name} selected={option.name === first || undefined}>
            {option.label}
          </option>
        ))}
      </select>
    </Field>
  );
}

export const options = (labels: Record<string, string>) =>
  Object.entries(labels).map(([name, label]) => ({ name, label }));
