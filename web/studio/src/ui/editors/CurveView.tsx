import { useState, type MouseEvent, type PointerEvent } from "react";
import { rounded } from "../../document/context";
import { listOf, type Json, type Path } from "../../document/json";
import type { Point } from "../../document/machine";
import { isSamePath } from "../../document/places";
import { edit } from "../../project/project";
import { useStudio } from "../../store";
import { clamp, drag } from "../drag";
import { percent, secondsPerPixel, snapped, type Clock } from "./Lanes";
import { selectPart } from "./surface";

/** Of the lane's 46 pixels, those between the lowest value and the highest. */
const plot = { top: 7, height: 32 };

export const keysOf = (curve: Json | undefined, duration: number): Point[] =>
  Array.isArray(curve)
    ? curve.map((key) => [Number(listOf(key)[0]) || 0, Number(listOf(key)[1]) || 0])
    : [
        [0, Number(curve) || 0],
        [rounded(duration), Number(curve) || 0],
      ];

/** With a `path`, its keys can be dragged, and a double click adds one. */
export function CurveView({
  keys: kept,
  path,
  clock: { duration, scrub },
}: {
  keys: Point[];
  path?: Path;
  clock: Clock;
}) {
  const part = useStudio((state) => state.part);
  const [dragged, setDragged] = useState<[number, Point]>();
  const keys = dragged ? kept.with(...dragged) : kept;
  const values = kept.map(([, value]) => value);
  const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)];
  const topOf = (value: number) => plot.top + (plot.height * (high - value)) / (high - low);
  const valueAt = (top: number) =>
    rounded(clamp(high - ((top - plot.top) * (high - low)) / plot.height, low, high), 2);
  const held: Point[] = [[0, keys.at(0)?.[1] ?? 0], ...keys, [duration, keys.at(-1)?.[1] ?? 0]];
  const line = held.map(([time, value]) => `${time / (duration || 1)},${topOf(value)}`).join(" ");

  const press = (at: Path, index: number) => (down: PointerEvent) => {
    const [scale, [time, value]] = [secondsPerPixel(down, duration), kept[index]];
    const [earliest, latest] = [
      index > 0 ? kept[index - 1][0] : 0,
      kept.at(index + 1)?.[0] ?? rounded(duration),
    ];
    const keyAt = (x: number, y: number): Point => [
      clamp(snapped(time + x * scale), earliest, latest),
      valueAt(topOf(value) + y),
    ];
    selectPart([...at, index]);
    drag(down, {
      move(x, y) {
        setDragged([index, keyAt(x, y)]);
        scrub(keyAt(x, y)[0]);
      },
      drop(x, y) {
        edit([[at, kept.with(index, keyAt(x, y))]]);
      },
      end() {
        setDragged(undefined);
      },
    });
  };
  const addKey = (at: Path) => (click: MouseEvent) => {
    const box = click.currentTarget.getBoundingClientRect();
    const time = snapped((duration * (click.clientX - box.left)) / box.width);
    const index = kept.filter(([other]) => other <= time).length;
    edit([[at, kept.toSpliced(index, 0, [time, valueAt(click.clientY - box.top)])]]);
    selectPart([...at, index]);
  };
  return (
    <>
      <svg viewBox="0 0 1 46" preserveAspectRatio="none" onDoubleClick={path && addKey(path)}>
        {path && <title>Double-click to add a key</title>}
        <polygon points={`0,${topOf(0)} ${line} 1,${topOf(0)}`} />
        <polyline points={line} />
      </svg>
      {path &&
        keys.map(([time, value], i) => (
          <button
            key={i}
            className="key-point"
            style={{ left: percent(Math.min(time, duration), duration), top: topOf(value) }}
            title={`${value} at ${time} s`}
            aria-label={`Key ${i + 1}`}
            aria-pressed={part && isSamePath(part, [...path, i])}
            onPointerDown={press(path, i)}
          />
        ))}
    </>
  );
}
