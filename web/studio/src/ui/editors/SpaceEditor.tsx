// A blend space or an aim offset: its samples on a line or in a plane, and the point that plays.
import { blendSpaceOf } from "lissom/authoring";
import { Plus } from "lucide-react";
import { useMemo, useState, type PointerEvent } from "react";
import { clipsOf } from "../../document/choices";
import { parametersOf, rounded } from "../../document/context";
import { Draft } from "../../document/draft";
import { firstSample } from "../../document/first-settings";
import { inline, listOf, objectOf, textOf, type Change, type Json } from "../../document/json";
import type { Point } from "../../document/machine";
import { isSamePath } from "../../document/places";
import { nodeOf } from "../../document/recipes";
import { player } from "../../play/player";
import { edit } from "../../project/project";
import { openAsset, useLive, useStudio } from "../../store";
import { clamp, drag } from "../drag";
import { put, useContext } from "../form/actions";
import { Menu } from "../form/Menu";
import { useSeverity } from "../form/Problems";
import { shortNumber, Tabs } from "../parts";
import { selectPart, surface, takesClips, ticksOf, useSize } from "./surface";

const margin = { left: 52, right: 40, top: 22, bottom: 30 };

interface Axis {
  ticks: number[];
  toPixel: (value: number) => number;
  /** Snapped to a round number. */
  toValue: (pixel: number) => number;
}

/** With room beyond the outermost samples, to drag them into. */
function axisOf(values: number[], from: number, to: number): Axis {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const room = most > least ? 0.15 * (most - least) : 2;
  const [low, high] = [least - room, most + room];
  const { step, ticks } = ticksOf(low, high, Math.abs(to - from) / 60);
  const snap = 10 ** Math.round(Math.log10(step / 8));
  return {
    ticks,
    toPixel: (value) => from + (clamp(value, low, high) - low) * ((to - from) / (high - low)),
    toValue: (pixel) =>
      rounded(snap * Math.round((low + clamp((pixel - from) / (to - from), 0, 1) * (high - low)) / snap), 6),
  };
}

const nameOf = (input: Json | undefined) => textOf(input) || inline(input);

interface SampleProps {
  node: string;
  index: number;
  pixel: Point;
  place: string;
  isBelow: boolean;
  onPointerDown: (down: PointerEvent) => void;
}

function Sample({ node, index, pixel: [left, top], place, isBelow, onPointerDown }: SampleProps) {
  const { json, part, prefix } = useStudio();
  const path = ["nodes", node, "samples", index];
  const clip = textOf(objectOf(listOf(nodeOf(json, node).samples)[index]).clip);
  const weight = useLive(
    ({ traces }) => traces.get(prefix + node)?.shares.find(({ name }) => name === clip)?.weight ?? 0,
  );
  return (
    <button
      className="sample"
      style={{ left, top }}
      aria-label={`Sample ${clip}`}
      aria-pressed={part !== undefined && isSamePath(part, path)}
      data-below={isBelow}
      data-severity={useSeverity(path)}
      onPointerDown={onPointerDown}
      onClick={() => {
        selectPart(path);
      }}
      onDoubleClick={() => {
        openAsset(["clips", clip]);
      }}
    >
      <i style={{ scale: Math.sqrt(weight) }} />
      <span>
        {clip} <small>{place}</small> {weight > 0.005 && <b>{Math.round(100 * weight)}%</b>}
      </span>
    </button>
  );
}

function LivePoint({ node, toPixel }: { node: string; toPixel: (point: Point) => Point }) {
  const prefix = useStudio((state) => state.prefix);
  const facts = useLive(({ traces }) => traces.get(prefix + node)?.facts);
  if (!facts?.has("x")) return null;
  const point: Point = [Number(facts.get("x")), Number(facts.get("y") ?? 0)];
  const [left, top] = toPixel(point);
  return (
    <span
      className="live-point"
      role="img"
      aria-label={`Playing at ${point
        .slice(0, facts.has("y") ? 2 : 1)
        .map((at) => shortNumber(at))
        .join(", ")}`}
      style={{ left, top }}
    />
  );
}

export function SpaceEditor({ name }: { name: string }) {
  const context = useContext();
  const prefix = useStudio((state) => state.prefix);
  const [size, sizeRef] = useSize();
  const [moved, setMoved] = useState<[number, Point]>();
  const { json, graph } = context;
  const node = nodeOf(json, name);
  const samples = listOf(node.samples).map(objectOf);
  const [isPlane, path] = [node.y !== undefined, ["nodes", name]];
  const compiled = useMemo(
    () =>
      graph?.nodes.some((one) => one.name === prefix + name && one.type === node.type)
        ? blendSpaceOf(graph, prefix + name)
        : undefined,
    [graph, prefix, name, node.type],
  );
  const kept = samples.map(({ at }, i): Point => {
    const [x = 0, y = 0] =
      at === "auto" ? (compiled?.places.at(i) ?? []) : [at].flat().map((part) => Number(part) || 0);
    return [x, y];
  });
  const places = moved ? kept.with(...moved) : kept;
  const bottom = size.height - margin.bottom;
  const across = axisOf(
    [...kept.map(([x]) => x), ...listOf(node.wrap).map(Number)],
    margin.left,
    size.width - margin.right,
  );
  const up = axisOf(
    kept.map(([, y]) => y),
    bottom,
    margin.top,
  );
  const toPixel = ([x, y]: Point): Point => [
    across.toPixel(x),
    isPlane ? up.toPixel(y) : (bottom + margin.top) / 2,
  ];
  const toPlace = (x: number, y: number): Point => [across.toValue(x), isPlane ? up.toValue(y) : 0];
  const placeUnder = (area: Element, { clientX, clientY }: { clientX: number; clientY: number }) => {
    const { left, top } = area.getBoundingClientRect();
    return toPlace(clientX - left, clientY - top);
  };
  const written = (place: Point) => (isPlane ? place : place[0]);

  const add = (clip: string, place?: Point) => {
    const at = [...path, "samples", samples.length];
    put(
      at,
      Draft.make(context, at, (draft) => (place ? { clip, at: written(place) } : firstSample(draft, clip))),
    );
    selectPart(at);
  };
  const move = (index: number) => (down: PointerEvent) => {
    const [x, y] = toPixel(kept[index]);
    drag(down, {
      move(dx, dy) {
        setMoved([index, toPlace(x + dx, y + dy)]);
      },
      drop(dx, dy) {
        edit([[[...path, "samples", index, "at"], written(toPlace(x + dx, y + dy))]]);
      },
      end() {
        setMoved(undefined);
      },
    });
  };
  const parameters = parametersOf(context);
  const isSteered = (input: Json | undefined) =>
    parameters.get(textOf(input)) === "number" && graph?.parameters.some((one) => one.name === input);
  const steer = (down: PointerEvent) => {
    const area = down.currentTarget;
    const play = (event: { clientX: number; clientY: number }) => {
      const place = placeUnder(area, event);
      const values = [node.x, node.y].flatMap((input, axis) =>
        isSteered(input) ? [[textOf(input), place[axis]] as const] : [],
      );
      if (values.length > 0) player.give({ set: Object.fromEntries(values) });
    };
    if (down.button !== 0) return;
    selectPart(undefined);
    play(down);
    drag(down, {
      move(_x, _y, event) {
        play(event);
      },
    });
  };
  const offLine = samples.some(({ at }) => Array.isArray(at) && at[1] !== 0);
  const setAxes = (count: number) => {
    if ((count === 2) === isPlane) return;
    const flattened = samples.flatMap(({ at }, i): Change[] =>
      Array.isArray(at) ? [[[...path, "samples", i, "at"], at[0]]] : [],
    );
    const { speed_axis } = node;
    if (count === 1)
      edit([
        [[...path, "y"]],
        ...flattened,
        ...(speed_axis === "y" || speed_axis === "both" ? [[[...path, "speed_axis"]] as Change] : []),
      ]);
    else
      put(
        [...path, "y"],
        Draft.make(context, path, (draft) =>
          draft.parameter(node.type === "aim_offset" ? "aim_pitch" : "y", 0),
        ),
      );
  };
  const cornerOf = ({ sample, x, y }: { sample: number; x: number; y: number }): Point => {
    const [from, to] = [compiled?.places.at(sample) ?? [x, y], places.at(sample) ?? [x, y]];
    return toPixel([x + to[0] - from[0], to[1]]);
  };
  const ranks = places.map(
    ([x], i) => places.filter(([other], j) => other < x || (other === x && j < i)).length,
  );
  const triangles = isPlane ? (compiled?.triangles ?? []) : [];
  return (
    <div className="column">
      <div className="tools">
        <Menu
          icon={Plus}
          label="Add a sample"
          text="Add a sample"
          items={clipsOf(context).map((clip) => ({
            text: clip,
            choose: () => {
              add(clip);
            },
          }))}
        />
        <Tabs
          label="Axes"
          value={isPlane ? 2 : 1}
          options={[
            [1, offLine ? "1D, dropping y" : "1D"],
            [2, "2D"],
          ]}
          onChange={setAxes}
        />
        <small>
          Drag a sample to move it
          {isSteered(node.x) || isSteered(node.y) ? ", or the background to play that point" : ""}.
        </small>
      </div>
      <div
        className="surface space"
        ref={sizeRef}
        {...surface}
        onPointerDown={steer}
        {...takesClips((clip, event) => {
          add(clip, placeUnder(event.currentTarget, event));
        })}
      >
        {size.width > 0 && (
          <>
            <svg>
              {across.ticks.map((tick) => (
                <g
                  key={tick}
                  className="tick"
                  data-zero={tick === 0}
                  transform={`translate(${across.toPixel(tick)} 0)`}
                >
                  <line y1={margin.top - 10} y2={bottom} />
                  <text y={bottom + 14} textAnchor="middle">
                    {tick}
                  </text>
                </g>
              ))}
              {isPlane &&
                up.ticks.map((tick) => (
                  <g
                    key={tick}
                    className="tick"
                    data-zero={tick === 0}
                    transform={`translate(0 ${up.toPixel(tick)})`}
                  >
                    <line x1={margin.left} x2={size.width - margin.right} />
                    <text x={margin.left - 6} dy={4} textAnchor="end">
                      {tick}
                    </text>
                  </g>
                ))}
              <text className="axis" x={size.width - 8} y={size.height - 4} textAnchor="end">
                {nameOf(node.x)} →
              </text>
              {isPlane && (
                <text className="axis" x={8} y={14}>
                  ↑ {nameOf(node.y)}
                </text>
              )}
              {triangles.map((corners, i) => (
                <polygon key={i} points={corners.map(cornerOf).join(" ")} />
              ))}
              {triangles.length === 0 && (
                <polyline
                  className="track"
                  points={places
                    .toSorted((a, b) => a[0] - b[0] || a[1] - b[1])
                    .map(toPixel)
                    .join(" ")}
                />
              )}
            </svg>
            {places.map((place, i) => (
              <Sample
                key={i}
                node={name}
                index={i}
                pixel={toPixel(place)}
                place={
                  samples[i].at === "auto" && moved?.[0] !== i ? "auto" : [written(place)].flat().join(", ")
                }
                isBelow={!isPlane && ranks[i] % 2 === 1}
                onPointerDown={move(i)}
              />
            ))}
            <LivePoint node={name} toPixel={toPixel} />
          </>
        )}
      </div>
    </div>
  );
}
