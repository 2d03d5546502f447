// Edits to the timing of a clip: cutting it out of its take, looping it, and its contacts.
import { clipNamed, motionOf, rounded, unusedName, wordFor, type Context } from "./context.js";
import { isObject, listOf, objectOf, valueAt, type Change, type Json, type JsonObject } from "./json.js";

export type Span = [from: number, to: number];

const settingsOf = (json: JsonObject, clip: string) => objectOf(valueAt(json, ["clips", clip]));

/** Whether the graph file puts events, markers or keys at times of the clip. */
export function isTimed(json: JsonObject, clip: string): boolean {
  const { events, markers, curves } = settingsOf(json, clip);
  return [events, ...Object.values(objectOf(markers)), ...Object.values(objectOf(curves))].some(
    (times) => listOf(times).length > 0,
  );
}

/**
 * For a clip that started at `start` in its take, and is to be another part of it. Events, markers and keys stay with
 * the motion that they were put on, as far as that part has it.
 */
export function retime(json: JsonObject, clip: string, start: number, [from, to]: Span): Change[] {
  const { events, markers, curves } = settingsOf(json, clip);
  const changes: Change[] = [];
  const shift = start - from;
  // Rounding must not take a time past the end.
  const end = Math.floor(1000 * (to - from) + 1e-6) / 1000;
  const move = (time: Json | undefined, ...path: (string | number)[]) => {
    const moved = rounded(Math.min(end, Math.max(0, Number(time) + shift)));
    if (typeof time === "number" && moved !== time) changes.push([["clips", clip, ...path], moved]);
  };
  for (const [i, { at, until }] of listOf(events).map(objectOf).entries()) {
    move(at, "events", i, "at");
    move(until, "events", i, "until");
  }
  for (const [name, keys] of Object.entries(objectOf(curves)))
    for (const [i, key] of listOf(keys).entries()) move(listOf(key)[0], "curves", name, i, 0);
  if (isObject(markers))
    for (const [name, times] of Object.entries(markers)) {
      const kept = listOf(times)
        .map((time) => rounded(Number(time) + shift))
        .filter((time) => time >= 0 && time < end);
      changes.push([["clips", clip, "markers", name], kept.length > 0 ? kept : undefined]);
    }
  return changes;
}

export function setRange(json: JsonObject, clip: string, [from, to]: Span): Change[] {
  const { range, find_loop } = settingsOf(json, clip);
  const kept: Span = [rounded(from), rounded(to)];
  const moves = find_loop ? [] : retime(json, clip, Number(listOf(range)[0] ?? 0), kept);
  return [[["clips", clip, "range"], kept], ...moves];
}

/** A new clip from a part of the same take, in the take's time. */
export function cutCopy(
  { json, graph }: Context,
  clip: string,
  [from, to]: Span,
): { name: string; changes: Change[] } {
  const taken = [...(graph?.clips.map(({ name }) => name) ?? []), ...Object.keys(objectOf(json.clips))];
  const source = settingsOf(json, clip).from ?? clip;
  const name = unusedName(`${wordFor(clip).replace(/_cut(_\d+)?$/, "")}_cut`, taken);
  return { name, changes: [[["clips", name], { from: source, range: [rounded(from), rounded(to)] }]] };
}

/** A lap that travels is also centred and played in place, unless it has root motion: it could not loop otherwise. */
export function setLooped({ json, graph, size }: Context, name: string, isLooped: boolean): Change[] {
  const set = (key: string, value?: Json): Change => [["clips", name, key], value];
  if (!isLooped) return [set("find_loop")];
  const [{ root_motion, in_place }, clip] = [settingsOf(json, name), clipNamed(graph, name)];
  const travels = graph && clip && motionOf(graph, clip).travel > 0.1 * size;
  return [
    set("find_loop", true),
    ...(travels ? [set("center", true)] : []),
    ...(travels && !root_motion && !in_place ? [set("in_place", true)] : []),
  ];
}

/** Keys that step to 1 for each span. */
export function keysOfSpans(spans: Span[]): Json {
  const keys = spans.flatMap(([from, to]) => [
    [from, 0],
    [from, 1],
    [to, 1],
    [to, 0],
  ]);
  return keys.length > 0 ? keys.map(([time, value]) => [rounded(time), value]) : 0;
}

export function spansOfKeys(curve: Json, duration: number): Span[] {
  const keys = Array.isArray(curve) ? curve.map((key) => listOf(key).map(Number)) : [[0, Number(curve)]];
  const spans: Span[] = [];
  let isDown = false;
  for (const [i, [time, value]] of keys.entries()) {
    if (value >= 0.5 && !isDown) spans.push([i === 0 ? 0 : time, duration]);
    if (value < 0.5 && isDown) spans[spans.length - 1][1] = time;
    isDown = value >= 0.5;
  }
  // Keys that a cut has left outside lie together at its ends.
  return spans.filter(([from, to]) => to > from);
}
