// The shapes of a chart's arrows.
import type { Arrow, Point } from "../../document/machine";

/** Half a state's width and height, with a margin. These match editors.css. */
export const half: Point = [62, 22];

export interface Shape {
  line: string;
  head: string;
  /** Where its number goes. */
  label: Point;
}

function headAt([x, y]: Point, [fromX, fromY]: Point) {
  const angle = Math.atan2(y - fromY, x - fromX);
  const barb = (turn: number) => `${x - 9 * Math.cos(angle + turn)} ${y - 9 * Math.sin(angle + turn)}`;
  return `M${x} ${y}L${barb(0.42)}L${barb(-0.42)}Z`;
}

/** Where the way from a state's middle to a point leaves the state. */
function rim([x, y]: Point, [toX, toY]: Point): Point {
  const share = 1 / Math.max(1, Math.abs(toX - x) / half[0], Math.abs(toY - y) / half[1]);
  return [x + share * (toX - x), y + share * (toY - y)];
}

function loop([x, y]: Point, rank: number): Shape {
  const [top, rise] = [y - half[1], 30 + 24 * rank];
  const [bend, end]: Point[] = [
    [x + 34, top - rise],
    [x + 16, top],
  ];
  return {
    line: `M${x - 16} ${top}C${x - 34} ${top - rise} ${bend.join(" ")} ${end.join(" ")}`,
    head: headAt(end, bend),
    label: [x, top - 0.75 * rise],
  };
}

/** How far along an arrow its number may go, best first. */
const labelShares = [0.36, 0.28, 0.44, 0.2, 0.52, 0.6, 0.12, 0.68];
const labelWidth = 20;

/** It bows to its left by `bow`, which keeps it apart from the arrow back. Its number avoids the `labels`. */
export function shapeOf(from: Point, to: Point, bow: number, labels: Point[] = []): Shape {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(dx, dy) || 1;
  const bend: Point = [from[0] + dx / 2 + (bow * dy) / length, from[1] + dy / 2 - (bow * dx) / length];
  const [start, end] = [rim(from, bend), rim(to, bend)];
  const at = (axis: number, t: number) =>
    (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * bend[axis] + t * t * end[axis];
  const spots = labelShares.map((t): Point => [at(0, t), at(1, t)]);
  const isFree = ([x, y]: Point) => labels.every(([u, v]) => Math.hypot(u - x, v - y) >= labelWidth);
  return {
    line: `M${start.join(" ")}Q${bend.join(" ")} ${end.join(" ")}`,
    head: headAt(end, bend),
    label: spots.find(isFree) ?? spots[0],
  };
}

/** The least further bow that takes an arrow round the other states, if any does. */
function clearBow(from: Point, to: Point, bow: number, others: Point[]): number {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(dx, dy) || 1;
  const isClear = (tried: number) =>
    Array.from({ length: 19 }, (_, i) => (i + 1) / 20).every((t) => {
      const out = (2 * t * (1 - t) * tried) / length;
      const [x, y] = [from[0] + t * dx + out * dy, from[1] + t * dy - out * dx];
      return others.every(([u, v]) => Math.abs(u - x) > half[0] + 8 || Math.abs(v - y) > half[1] + 8);
    });
  const tries = [0, 30, -30, 60, -60, 90, -90, 130, -130].filter((more) => bow === 0 || more >= 0);
  return tries.map((more) => bow + more).find(isClear) ?? bow;
}

export function shapesOf(arrows: Arrow[], places: Map<string, Point>): Shape[] {
  const labels: Point[] = [];
  return arrows.map(({ from, to }, i) => {
    const rank = arrows.slice(0, i).filter((other) => other.from === from && other.to === to).length;
    const hasReturn = arrows.some((other) => other.from === to && other.to === from);
    const [start = [0, 0], end = [0, 0]] = [places.get(from), places.get(to)];
    if (from === to) return loop(start, rank);
    const others = [...places.values()].filter((place) => place !== start && place !== end);
    const shape = shapeOf(start, end, clearBow(start, end, hasReturn ? 22 : 0, others) + 40 * rank, labels);
    labels.push(shape.label);
    return shape;
  });
}
