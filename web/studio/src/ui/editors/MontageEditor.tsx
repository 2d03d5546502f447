// A montage on a timeline: its clips, blends, sections, events, warps and curves.
import { montageFacts } from "lissom/authoring";
import { Play, Plus } from "lucide-react";
import { useMemo, useState } from "react";
import { clipsOf } from "../../document/choices";
import { clipNamed, factsOf, rounded, unusedName, type Context } from "../../document/context";
import { firstAt, settingOf } from "../../document/defaults";
import {
  isObject,
  listOf,
  objectOf,
  textOf,
  valueAt,
  type Change,
  type JsonObject,
  type Path,
} from "../../document/json";
import { player } from "../../play/player";
import { edit } from "../../project/project";
import { useLive, useStudio, type Asset } from "../../store";
import { clamp } from "../drag";
import { add, reasonOf, useContext } from "../form/actions";
import { Menu } from "../form/Menu";
import { Refused } from "../form/tools";
import { IconButton } from "../parts";
import { AddCurve, curveLanes, eventLane } from "./common-lanes";
import { beforeEnd, Lanes, Playhead, type Lane, type Mark } from "./Lanes";
import { selectPart, usePreviewEnd } from "./surface";

type Facts = ReturnType<typeof montageFacts>;

const usualBlend = 0.2;
const shortestSection = 0.02;

/** A clip can be trimmed by `slack` seconds at most. */
function trackLane(
  context: Context,
  path: Path,
  { slot, segments }: Facts["tracks"][number],
  slack: number,
): Lane {
  const { clip, clips } = objectOf(valueAt(context.json, path));
  const parts = listOf(clips ?? [clip ?? null]);
  const write = (changed: typeof parts) => settingOf(context.json, [...path, "clips"], changed);
  const marks = segments.slice(0, parts.length).map(({ clip: label, start, end, from, to }, i): Mark => {
    const rate = (to - from) / (end - start || 1);
    const length = clipNamed(context.graph, label)?.duration ?? to;
    const part: JsonObject = isObject(parts[i]) ? parts[i] : { clip: label };
    return {
      label,
      at: start,
      until: end,
      path: clips ? [...path, "clips", i] : undefined,
      grips: rate > 0 ? ["start", "end"] : [],
      shortest: Math.max(0.05, end - start - slack),
      within: [start - from / rate, end + (length - to) / rate],
      move: (at, until, grip) =>
        write(
          parts.with(
            i,
            grip === "start"
              ? { ...part, from: Math.max(0, rounded(from + (at - start) * rate)) }
              : { ...part, to: rounded(to + (until - end) * rate) },
          ),
        ),
    };
  });
  const addClip = (name: string) => {
    edit(write([...parts, name]));
  };
  const items = clipsOf(context).map((text) => ({
    text,
    choose: () => {
      addClip(text);
    },
  }));
  return {
    label: `Slot ${slot}`,
    kind: "clip",
    marks,
    addClip,
    tools: <Menu icon={Plus} label={`Add a clip to ${slot}`} items={items} />,
  };
}

function blendLane(montage: JsonObject, asset: Asset, duration: number): Lane {
  const { blend_in = usualBlend, blend_out = usualBlend, blend_out_trigger, hold } = montage;
  const outKey = blend_out_trigger === undefined ? "blend_out" : "blend_out_trigger";
  const marks: Mark[] = [
    {
      label: "in",
      at: 0,
      until: Math.min(duration, Number(blend_in)),
      grips: ["end"],
      move: (_, until) => [[[...asset, "blend_in"], until]],
    },
    {
      label: "out",
      at: Math.max(0, duration - Number(blend_out_trigger ?? blend_out)),
      until: duration,
      grips: ["start"],
      move: (at) => [[[...asset, outKey], rounded(duration - at, 2)]],
    },
  ];
  return { label: "Blend", kind: "blend", marks: hold ? marks.slice(0, 1) : marks };
}

function sectionLane(
  montage: JsonObject,
  asset: Asset,
  { sections: compiled, duration }: Facts,
  time: number,
): Lane {
  const path = [...asset, "sections"];
  const isListed = montage.sections !== "clips";
  const sections = isListed
    ? listOf(montage.sections).map(objectOf)
    : compiled.map(({ name, at }): JsonObject => ({ name, at: rounded(at) }));
  const starts = sections.map(({ at }) => Number(at));
  const marks = sections.map(({ name, next }, i): Mark => ({
    label: next === undefined ? textOf(name) : `${textOf(name)} → ${textOf(next) || "end"}`,
    at: starts[i],
    until: starts.at(i + 1) ?? duration,
    path: isListed ? [...path, i] : undefined,
    grips: ["start"],
    within: [i > 0 ? starts[i - 1] + shortestSection : 0, duration],
    move: (at) => [[path, sections.with(i, { ...sections[i], at })]],
  }));
  const isClear = [...starts, duration].every((start) => Math.abs(start - time) >= shortestSection);
  const split = () => {
    const all = sections.length === 0 && time > 0 ? [{ name: "start", at: 0 }] : sections;
    const index = all.filter(({ at }) => Number(at) < time).length;
    const name = unusedName(
      time > 0 ? "section" : "start",
      all.map((section) => textOf(section.name)),
    );
    edit([[path, all.toSpliced(index, 0, { name, at: time })]]);
    selectPart([...path, index]);
  };
  const label = "Add a section";
  return {
    label: "Sections",
    kind: "section",
    marks,
    tools: isClear ? (
      <IconButton icon={Plus} label={label} onClick={split} />
    ) : (
      <Refused label={label} reason="Move the playhead to where it is to start." />
    ),
  };
}

function warpLane(context: Context, asset: Asset, duration: number): Lane {
  const path = [...asset, "warps"];
  const warps = listOf(valueAt(context.json, path)).map(objectOf);
  const spans = warps.map(({ at = 0, until = duration }) => [Number(at), Number(until)]);
  const marks = warps.map(({ target, facing }, i): Mark => {
    const [at, until] = spans[i];
    const [before, after] = [
      spans.map(([, end]) => end).filter((end) => end <= at),
      spans.map(([start]) => start).filter((start) => start >= until),
    ];
    return {
      label: textOf(target) || textOf(facing) || "warp",
      at,
      until,
      path: [...path, i],
      within: [Math.max(0, ...before), Math.min(duration, ...after)],
      move: (from, to): Change[] => [
        [[...path, i, "at"], from],
        [[...path, i, "until"], to],
      ],
    };
  });
  const [label, next] = ["Add a warp", [...path, warps.length]];
  const reason = reasonOf(firstAt(context, next));
  const tools =
    reason === undefined ? (
      <IconButton
        icon={Plus}
        label={label}
        onClick={() => {
          add(next);
          selectPart(next);
        }}
      />
    ) : (
      <Refused label={label} reason={reason} />
    );
  return { label: "Warps", kind: "warp", marks, tools };
}

/** The footfalls of the first track's clips, to time events by. They are edited in the clips. */
function contactLanes({ graph }: Context, { tracks }: Facts): Lane[] {
  const feet = new Map<string, Mark[]>();
  for (const { clip, start, end, from, to } of tracks.at(0)?.segments ?? []) {
    const timeOf = (time: number) =>
      start + ((end - start) * (Math.min(to, Math.max(from, time)) - from)) / (to - from || 1);
    for (const { foot, spans } of factsOf(graph, clip)?.contacts ?? []) {
      const marks = spans.map(([at, until]) => ({ label: foot, at: timeOf(at), until: timeOf(until) }));
      feet.set(foot, [...(feet.get(foot) ?? []), ...marks.filter(({ at, until }) => until > at)]);
    }
  }
  return [...feet].map(([label, marks]) => ({ label, kind: "contact", marks }));
}

function Now({ name, time, duration }: { name: string; time: number; duration: number }) {
  const isPreviewing = useStudio(({ preview }) => preview !== undefined);
  const playing = useLive(({ montages }) => montages.get(name));
  return <Playhead time={isPreviewing ? time : (playing ?? time)} duration={duration} />;
}

export function MontageEditor({ name }: { name: string }) {
  const context = useContext();
  const { json, graph } = context;
  const [time, setTime] = useState(0);
  const facts = useMemo(
    () => (graph?.montages.includes(name) ? montageFacts(graph, name) : undefined),
    [graph, name],
  );
  usePreviewEnd();
  if (!facts) return <p className="empty">This montage has not loaded yet.</p>;
  const asset: Asset = ["montages", name];
  const montage = objectOf(valueAt(json, asset));
  const { duration, tracks } = facts;
  // Every section and warp must start before the montage ends.
  const slack =
    duration -
    shortestSection -
    Math.max(
      0,
      ...[...(montage.sections === "clips" ? [] : facts.sections), ...facts.warps].map(({ at }) => at),
    );
  const scrub = (to: number) => {
    const segment = tracks[0].segments.findLast(({ start }) => start <= to) ?? tracks[0].segments[0];
    setTime(to);
    const share = clamp((to - segment.start) / (segment.end - segment.start || 1), 0, 1);
    player.scrub(segment.clip, beforeEnd(segment.from + share * (segment.to - segment.from), segment.to));
  };
  const clock = { duration, scrub };
  const play = () => {
    player.give({ play: name });
    useStudio.setState({ playing: true });
  };
  return (
    <Lanes
      clock={clock}
      playhead={<Now name={name} time={time} duration={duration} />}
      tools={
        <>
          <button onClick={play}>
            <Play />
            Play it in the graph
          </button>
          <AddCurve context={context} asset={asset} duration={duration} />
        </>
      }
      lanes={[
        ...tracks.map((track, i) =>
          trackLane(context, montage.tracks ? [...asset, "tracks", i] : asset, track, slack),
        ),
        blendLane(montage, asset, duration),
        sectionLane(montage, asset, facts, time),
        eventLane(context, asset, clock, () => time),
        warpLane(context, asset, duration),
        ...curveLanes(context, asset, clock),
        ...contactLanes(context, facts),
      ]}
    />
  );
}
