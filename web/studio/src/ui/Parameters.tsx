// A control for each kind of parameter.
import type { Graph, ParameterInfo } from "lissom";
import { Zap } from "lucide-react";
import { useState } from "react";
import { rangeOf } from "../document/ranges";
import { runSpeed } from "../play/driver";
import { player } from "../play/player";
import type { Value } from "../play/recording";
import { toValue } from "../play/values";
import { useLive, useStudio } from "../store";
import { Row, Slider, Switch } from "./parts";

const axes = ["x", "y", "z", "w"];
/** A longer array starts folded. */
const mostUnfolded = 6;

interface PartsProps {
  labelOf: (index: number) => string;
  parts: number[];
  reach: number;
  onChange: (parts: number[]) => void;
}

function Parts({ labelOf, parts, reach, onChange }: PartsProps) {
  return parts.map((part, i) => (
    <Row key={i} label={labelOf(i)}>
      <Slider
        label={labelOf(i)}
        value={part}
        range={[-reach, reach]}
        onChange={(to) => {
          onChange(parts.with(i, to));
        }}
      />
    </Row>
  ));
}

interface ItemsProps {
  name: string;
  items: (number | number[])[];
  reach: number;
  onChange: (value: Value) => void;
}

function Items({ name, items, reach, onChange }: ItemsProps) {
  const [isOpen, setOpen] = useState(items.flat().length <= mostUnfolded);
  return (
    <details
      className="items"
      open={isOpen}
      onToggle={({ currentTarget }) => {
        setOpen(currentTarget.open);
      }}
    >
      <summary>
        {name} <small>× {items.length}</small>
      </summary>
      {isOpen &&
        items.map((item, i) => (
          <Parts
            key={i}
            labelOf={(axis) => (Array.isArray(item) ? `${name}[${i}].${axes[axis]}` : `${name}[${i}]`)}
            parts={[item].flat()}
            reach={reach}
            onChange={(parts) => {
              onChange(items.with(i, Array.isArray(item) ? parts : parts[0]) as Value);
            }}
          />
        ))}
    </details>
  );
}

export function Parameter({ graph, name, type, initial }: ParameterInfo & { graph: Graph }) {
  // As text, so that the row is drawn again only when the value changes.
  const text = useLive((live) => JSON.stringify(toValue(live.parameters.get(name) ?? initial)));
  const value = JSON.parse(text) as Value;
  const size = useStudio((state) => state.size);
  const range = rangeOf(graph, useStudio.getState().mainJson, name);
  const set = (to: Value) => {
    player.give({ set: { [name]: to } });
  };
  if (typeof value === "object") {
    const least = player.take?.bindings.velocity === name ? runSpeed : type === "numbers" ? 1 : size;
    const reach = Math.ceil(
      Math.max(least, ...[toValue(initial)].flat(2).map((part) => Math.abs(Number(part)))),
    );
    if (type === "numbers" || type === "vectors")
      return <Items name={name} items={value} reach={reach} onChange={set} />;
    return (
      <Parts
        labelOf={(axis) => `${name}.${axes[axis]}`}
        parts={value as number[]}
        reach={type === "rotation" ? 1 : reach}
        onChange={(parts) => {
          // A quaternion of zeros is no rotation.
          if (type === "vector" || Math.hypot(...parts) > 1e-3) set(parts);
        }}
      />
    );
  }
  return (
    <Row label={name}>
      {type === "number" && <Slider label={name} value={Number(value)} range={range} onChange={set} />}
      {type === "flag" && <Switch label={name} on={Boolean(value)} onChange={set} />}
      {type === "trigger" && (
        <button
          aria-label={name}
          onClick={() => {
            set(true);
          }}
        >
          <Zap /> Fire
        </button>
      )}
    </Row>
  );
}
