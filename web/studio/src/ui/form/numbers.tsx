import { GripVertical } from "lucide-react";
import type { PointerEvent } from "react";
import { rounded } from "../../document/context";
import type { Schema } from "../../document/schema";
import { clamp, drag } from "../drag";
import { isNumeric, stepOf, TextInput } from "../parts";

const pixelsPerStep = 4;

/** How the up and down keys change a setting. */
export const nudgesOf = ({ type, minimum = -Infinity, maximum = Infinity }: Schema) =>
  ({ step: type === "integer" ? 1 : undefined, within: [minimum, maximum] }) as const;

/** Dragging sideways changes the number. */
export function dragNumber(
  down: PointerEvent,
  form: Schema,
  start: number,
  set: (value: number) => void,
): void {
  const { minimum = -Infinity, maximum = Infinity, type } = form;
  const step = type === "integer" ? 1 : Math.max(0.01, stepOf(start));
  drag(down, {
    move(x) {
      set(rounded(clamp(start + Math.round(x / pixelsPerStep) * step, minimum, maximum), 6));
    },
  });
}

export function NumberInput({
  label,
  value,
  onChange,
}: {
  label: string;
  value: number;
  onChange: (value: number) => void;
}) {
  return (
    <span className="number">
      <TextInput
        label={label}
        value={String(value)}
        onCommit={(text) => {
          if (isNumeric(text)) onChange(Number(text));
        }}
      />
      <span
        className="grip"
        title={`Drag to change ${label}`}
        onPointerDown={(down) => {
          dragNumber(down, {}, value, onChange);
        }}
      >
        <GripVertical />
      </span>
    </span>
  );
}
