import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import { CircleAlert, Plus, TriangleAlert, X } from "lucide-react";
import { memo, useEffect, useState } from "react";
import { OUTPUT } from "../../document/positions";
import type { Point } from "../../document/ranges";
import type { Port } from "../../document/wiring";
import { setTyping } from "../../project/typing";
import { useLive, type Live } from "../../store";
import { removeEntry, rename } from "./actions";
import { useCanvas } from "./canvas";
import { portHeight, titleMiddle, titleOf, type Card } from "./cards";
import type { Trouble } from "./troubles";

export type CardNode = Node<{
  card: Card;
  /** The name of the trace that says whether it has weight. */
  traced: string;
  /** Nothing leads from it to the output. */
  isLoose: boolean;
  trouble?: Trouble;
}>;

const percent = (share: number) => `${Math.round(100 * share)}%`;

// Each selector gives a string or a flag, so that a card is drawn again only when what it shows changes.
const factOf = ({ traces }: Live, node: string, key: string) => traces.get(node)?.facts.get(key);

function State({ machine, name }: { machine: string; name: string }) {
  const isCurrent = useLive((live) => factOf(live, machine, "state") === name);
  const share = useLive(({ traces }) =>
    percent(traces.get(machine)?.shares.find((one) => one.name === name)?.weight ?? 0),
  );
  return (
    <span className="state" aria-current={isCurrent} style={{ backgroundSize: `${share} 100%` }}>
      {name}
    </span>
  );
}

function Transition({ machine }: { machine: string }) {
  const text = useLive((live) => {
    const [state, from, progress, time] = ["state", "from", "progress", "time"].map((key) =>
      factOf(live, machine, key),
    );
    if (progress !== undefined) return `${from} → ${state} ${percent(Number(progress))}`;
    return time === undefined ? "" : `for ${Number(time).toFixed(1)} s`;
  });
  return <p title={useLive((live) => String(factOf(live, machine, "fired") ?? ""))}>{text}</p>;
}

function Space({ node, samples }: { node: string; samples: Point[] }) {
  const x = useLive((live) => factOf(live, node, "x"));
  const y = useLive((live) => factOf(live, node, "y"));
  const place = (point: Point) => {
    const [across, up] = point.map((value, axis) => {
      const all = samples.map((sample) => sample[axis]);
      const [low, high] = [Math.min(...all), Math.max(...all)];
      return high > low ? Math.min(1, Math.max(0, (value - low) / (high - low))) : 0.5;
    });
    return { cx: 8 + 72 * across, cy: 35 - 28 * up };
  };
  return (
    <svg className="space" viewBox="0 0 88 42" role="img" aria-label="Blend space">
      {samples.map((sample, i) => (
        <circle key={i} r={2.5} {...place(sample)} />
      ))}
      {x !== undefined && <circle className="point" r={4.5} {...place([Number(x), Number(y ?? 0)])} />}
    </svg>
  );
}

function NameField({ name }: { name: string }) {
  const [draft, setDraft] = useState(name);
  useEffect(() => {
    setTyping(draft !== name);
    return setTyping.bind(null, false);
  }, [draft, name]);
  return (
    <input
      type="text"
      className="nodrag"
      aria-label="The node's name"
      spellCheck={false}
      autoFocus
      value={draft}
      onFocus={({ target }) => {
        target.select();
      }}
      onChange={({ target }) => {
        setDraft(target.value);
      }}
      onBlur={() => {
        if (useCanvas.getState().renaming === name) rename(name, draft.trim());
      }}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Escape") useCanvas.setState({ renaming: undefined });
        if (key === "Enter" || key === "Escape") currentTarget.closest<HTMLElement>(".graph")?.focus();
      }}
    />
  );
}

function PortRow({ port, machine }: { port: Port; machine?: string }) {
  const { label, spare, source, entry } = port;
  return (
    <li data-open={source === undefined}>
      {spare && <Plus />}
      {machine === undefined || spare ? <span>{label}</span> : <State machine={machine} name={label} />}
      {entry && (
        <button
          className="nodrag"
          title={`Remove ${label}`}
          aria-label={`Remove ${label}`}
          onClick={() => {
            removeEntry(port);
          }}
        >
          <X />
        </button>
      )}
    </li>
  );
}

function CardBody({ data, selected }: Pick<NodeProps<CardNode>, "data" | "selected">) {
  const { card, traced, isLoose, trouble } = data;
  const { name, type, subject, ports, hasRows, samples } = card;
  const isLive = useLive(({ traces }) => traces.has(traced));
  const montage = useLive(({ traces }) =>
    type === "slot" ? traces.get(traced)?.shares.at(-1)?.name : undefined,
  );
  const isRenaming = useCanvas(({ renaming }) => renaming === name);
  const machine = type === "state_machine" ? traced : undefined;
  const Alert = trouble?.severity === "error" ? CircleAlert : TriangleAlert;
  return (
    <div
      className="node"
      data-name={name}
      data-type={name === OUTPUT ? "output" : type}
      data-live={isLive}
      data-loose={isLoose}
      data-selected={selected}
      data-trouble={trouble?.severity}
    >
      <header title={name === OUTPUT ? "The graph's pose" : `${name}: ${type}`}>
        {isRenaming ? <NameField name={name} /> : <h3>{titleOf(name)}</h3>}
        {name !== OUTPUT && <small className={montage && "montage"}>{montage ?? subject}</small>}
      </header>
      {hasRows && (
        <ul>
          {ports.map((port, i) => (
            <PortRow key={i} port={port} machine={machine} />
          ))}
        </ul>
      )}
      {machine !== undefined && <Transition machine={machine} />}
      {samples.length > 0 && <Space node={traced} samples={samples} />}
      {ports.map(({ label, source, spare }, i) => (
        <Handle
          key={i}
          id={String(i)}
          type="target"
          position={Position.Left}
          style={{ top: portHeight(card, i) }}
          title={`${titleOf(name)}: ${spare ? "new " : ""}${label}`}
          data-state={trouble?.ports.includes(i) ? "error" : source ? "linked" : spare ? "spare" : "open"}
        />
      ))}
      {name !== OUTPUT && (
        <Handle
          type="source"
          position={Position.Right}
          style={{ top: titleMiddle }}
          title={`The pose of ${name}`}
        />
      )}
      {trouble && (
        <div className="trouble" role="note">
          <Alert />
          <span>{trouble.messages.join("\n")}</span>
        </div>
      )}
    </div>
  );
}

/** A card that is being dragged is moved, and not drawn again. */
export const CardView = memo(CardBody, (a, b) => a.data === b.data && a.selected === b.selected);
