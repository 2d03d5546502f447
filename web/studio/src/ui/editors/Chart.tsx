// A state machine as states and arrows.
import { Play } from "lucide-react";
import { useMemo, useState, type CSSProperties, type PointerEvent } from "react";
import { objectOf, textOf, valueAt, type Path } from "../../document/json";
import {
  addTransition,
  anyState,
  arrowsOf,
  placesOf,
  poseOf,
  type Arrow,
  type Point,
} from "../../document/machine";
import { isSamePath } from "../../document/places";
import { nodeOf } from "../../document/recipes";
import { edit } from "../../project/project";
import { selectNode, useLive, useStudio } from "../../store";
import { clamp, drag } from "../drag";
import { currentContext } from "../form/actions";
import { useSeverity } from "../form/Problems";
import { half, shapeOf, shapesOf, type Shape } from "./arrows";
import { addPart, selectPart, useSize, type Size } from "./surface";

const smallestScale = 0.7;

/** The part of the plane that is shown. A chart that would be too small to read scrolls. */
function viewOf(places: Point[], { width, height }: Size) {
  const extent = (axis: number, margin: number) => {
    const all = places.map((place) => place[axis]);
    const [low, high] = [Math.min(...all), Math.max(...all)];
    return { middle: (low + high) / 2, size: high - low + 2 * (half[axis] + margin) };
  };
  const [across, down] = [extent(0, 16), extent(1, 22)];
  const scale = clamp(Math.min(width / across.size, height / down.size), smallestScale, 1);
  const [wide, high] = [Math.max(across.size, width / scale), Math.max(down.size, height / scale)];
  return { left: across.middle - wide / 2, top: down.middle - high / 2, wide, high, scale };
}

const useTrace = <Value,>(
  node: string,
  read: (facts: Map<string, number | string>, shares: { name: string; weight: number }[]) => Value,
) => {
  const prefix = useStudio((state) => state.prefix);
  return useLive(({ traces }) => {
    const trace = traces.get(prefix + node);
    return trace && read(trace.facts, trace.shares);
  });
};

const useIsSelected = (path: Path) => useStudio(({ part }) => part !== undefined && isSamePath(part, path));

function ArrowView({
  node,
  arrow: { index, from, to },
  shape,
}: {
  node: string;
  arrow: Arrow;
  shape: Shape;
}) {
  const path = ["nodes", node, "transitions", index];
  const when = useStudio(({ json }) => textOf(valueAt(json, [...path, "when"])));
  const isLive = useTrace(
    node,
    (facts) =>
      facts.has("progress") &&
      facts.get("state") === to &&
      [anyState, facts.get("from")].includes(from) &&
      (!when || facts.get("fired") === when),
  );
  return (
    <g
      className="arrow"
      role="button"
      aria-label={`${index + 1}: ${from} to ${to}`}
      aria-pressed={useIsSelected(path)}
      data-live={isLive}
      data-any={from === anyState}
      data-severity={useSeverity(path)}
      onPointerDown={(down) => {
        down.stopPropagation();
        selectPart(path);
      }}
    >
      <title>{when || "always"}</title>
      <path className="reach" d={shape.line} />
      <path className="line" d={shape.line} />
      <path className="head" d={shape.head} />
      <circle cx={shape.label[0]} cy={shape.label[1]} r={8} />
      <text x={shape.label[0]} y={shape.label[1]}>
        {index + 1}
      </text>
    </g>
  );
}

interface StateProps {
  node: string;
  state: string;
  style: CSSProperties;
  isTarget: boolean;
  onMove: (down: PointerEvent) => void;
  onLink: (down: PointerEvent) => void;
}

function StateView({ node, state, style, isTarget, onMove, onLink }: StateProps) {
  const json = useStudio((studio) => studio.json);
  const path = ["nodes", node, "states", state];
  const isAny = state === anyState;
  const pose = poseOf(valueAt(json, path));
  const { type, clip } = nodeOf(json, pose);
  const weight = useTrace(node, (_, shares) => shares.find(({ name }) => name === state)?.weight) ?? 0;
  const name = isAny ? "Any state" : state;
  return (
    <div
      className="state"
      style={style}
      data-state={isAny ? undefined : state}
      data-kind={isAny ? "any" : pose ? "pose" : "conduit"}
      data-target={isTarget}
      data-severity={useSeverity(path)}
    >
      <button
        aria-label={isAny ? name : `State ${name}`}
        aria-pressed={useIsSelected(path)}
        aria-current={useTrace(node, (facts) => facts.get("state") === state)}
        onPointerDown={onMove}
        onClick={() => {
          selectPart(isAny ? undefined : path);
        }}
        onDoubleClick={() => {
          if (pose) selectNode(pose);
        }}
      >
        <span>
          {nodeOf(json, node).initial === state && <Play aria-label="Initial" />}
          {name}
        </span>
        {!isAny && <small>{pose ? textOf(clip ?? type) : "conduit"}</small>}
        <i style={{ width: `${100 * weight}%` }} />
      </button>
      <span className="dot" title={`Drag a transition from ${name}`} onPointerDown={onLink} />
    </div>
  );
}

export function Chart({ name }: { name: string }) {
  const json = useStudio((state) => state.json);
  const [size, sizeRef] = useSize();
  const [moved, setMoved] = useState<[string, Point]>();
  const [link, setLink] = useState<{ from: Point; to: Point; target?: string }>();
  /** What the last drag wrote. The view stays still for that, and fits anew for any other change. */
  const [dragged, setDragged] = useState({ places: "", before: "" });
  const kept = placesOf(json, name);
  const written = JSON.stringify([...kept.values()]);
  const fitted = written === dragged.places ? dragged.before : written;
  const view = useMemo(() => viewOf(JSON.parse(fitted) as Point[], size), [fitted, size]);
  const places = new Map(moved ? [...kept, moved] : kept);
  const arrows = arrowsOf(objectOf(nodeOf(json, name)));
  const shapes = shapesOf(arrows, places);

  const move =
    (state: string, [x, y]: Point) =>
    (down: PointerEvent) => {
      const snap = (at: number, axis: number, low: number, extent: number) =>
        10 * Math.round(clamp(at, low + half[axis], low + extent - half[axis]) / 10);
      const placeAt = (dx: number, dy: number): Point => [
        snap(x + dx / view.scale, 0, view.left, view.wide),
        snap(y + dy / view.scale, 1, view.top, view.high),
      ];
      drag(down, {
        move(dx, dy) {
          setMoved([state, placeAt(dx, dy)]);
        },
        drop(dx, dy) {
          const all = new Map([...kept, [state, placeAt(dx, dy)]]);
          setDragged({ places: JSON.stringify([...all.values()]), before: fitted });
          edit([[["layout", "states", name], Object.fromEntries(all)]]);
        },
        end() {
          setMoved(undefined);
        },
      });
    };
  const connect = (state: string, from: Point) => (down: PointerEvent) => {
    const targetOf = ({ clientX, clientY }: globalThis.PointerEvent) =>
      document.elementFromPoint(clientX, clientY)?.closest(".state > button")?.parentElement?.dataset.state;
    drag(down, {
      move(dx, dy, event) {
        setLink({
          from,
          to: [from[0] + half[0] + dx / view.scale, from[1] + dy / view.scale],
          target: targetOf(event),
        });
      },
      drop(_dx, _dy, event) {
        const to = targetOf(event);
        if (to !== undefined)
          addPart(["nodes", name, "transitions"], addTransition(currentContext(), name, state, to));
      },
      end() {
        setLink(undefined);
      },
    });
  };
  const pending =
    link?.target === undefined ? undefined : shapeOf(link.from, places.get(link.target) ?? link.to, 0);
  return (
    <div className="chart" ref={sizeRef}>
      <div style={{ width: Math.floor(view.wide * view.scale), height: Math.floor(view.high * view.scale) }}>
        <div style={{ scale: view.scale, width: view.wide, height: view.high }}>
          <svg viewBox={`${view.left} ${view.top} ${view.wide} ${view.high}`}>
            {arrows.map((arrow, i) => (
              <ArrowView key={i} node={name} arrow={arrow} shape={shapes[i]} />
            ))}
            {link && (
              <path className="pending" d={pending?.line ?? `M${link.from.join(" ")}L${link.to.join(" ")}`} />
            )}
          </svg>
          {[...places].map(([state, place]) => (
            <StateView
              key={state}
              node={name}
              state={state}
              style={{ left: place[0] - view.left, top: place[1] - view.top }}
              isTarget={link?.target === state}
              onMove={move(state, place)}
              onLink={connect(state, place)}
            />
          ))}
        </div>
      </div>
    </div>
  );
}
