import { Handle, Position, type NodeProps } from "@xyflow/react";
import type { NodeTrace } from "lissom";
import type { Point } from "../../document/ranges";
import { useLive, useStudio } from "../../store";
import type { Card } from "./layout";

const percent = (share: number) => `${Math.round(100 * share)}%`;

function States({ states, trace }: { states: string[]; trace?: NodeTrace }) {
  const [state, from, progress] = ["state", "from", "progress"].map((key) => trace?.facts.get(key));
  return (
    <div className="states">
      {(states.length > 0 ? states : [String(state ?? "")]).map((name) => (
        <div
          key={name}
          aria-current={name === state}
          style={{
            backgroundSize: `${percent(trace?.shares.find((share) => share.name === name)?.weight ?? 0)} 100%`,
          }}
        >
          {name}
        </div>
      ))}
      <p title={String(trace?.facts.get("fired") ?? "")}>
        {progress === undefined
          ? trace && `for ${Number(trace.facts.get("time")).toFixed(1)} s`
          : `${from} → ${state} ${percent(Number(progress))}`}
      </p>
    </div>
  );
}

function Space({ samples, trace }: { samples: Point[]; trace?: NodeTrace }) {
  const place = (point: Point) => {
    const [x, y] = point.map((value, axis) => {
      const all = samples.map((sample) => sample[axis]);
      const [low, high] = [Math.min(...all), Math.max(...all)];
      return high > low ? Math.min(1, Math.max(0, (value - low) / (high - low))) : 0.5;
    });
    return { cx: 8 + 68 * x, cy: 35 - 28 * y };
  };
  return (
    <svg className="space" viewBox="0 0 84 42" role="img" aria-label="Blend space">
      {samples.map((sample, i) => (
        <circle key={i} r={2.5} {...place(sample)} />
      ))}
      {trace && (
        <circle
          className="point"
          r={4.5}
          {...place([Number(trace.facts.get("x") ?? 0), Number(trace.facts.get("y") ?? 0)])}
        />
      )}
    </svg>
  );
}

export function CardView({ id, data: { type, isOutput, subject, states, samples } }: NodeProps<Card>) {
  const trace = useLive((live) => live.traces.get(id));
  const isSelected = useStudio((state) => state.node === id);
  const montage = type === "slot" ? trace?.shares.at(-1)?.name : undefined;
  return (
    <div
      className="node"
      data-type={type}
      data-live={trace !== undefined}
      data-selected={isSelected}
      title={`${id}: ${type} ${subject}`}
    >
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <h3>
        <span>{id}</span>
        {isOutput && <em>out</em>}
      </h3>
      <small className={montage && "montage"}>{montage ?? (subject.replace(/.*\|/, "") || type)}</small>
      {type === "state_machine" && <States states={states} trace={trace} />}
      {samples.length > 0 && <Space samples={samples} trace={trace} />}
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}
