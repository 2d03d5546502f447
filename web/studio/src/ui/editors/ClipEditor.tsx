// A clip on a timeline: the part of its take that it keeps, and its events, markers, contacts and curves.
import { Pause, Play, Plus, Repeat, Scissors, Undo2, Zap } from "lucide-react";
import { useState } from "react";
import { factsOf, rounded, unusedName, wordFor, type Context } from "../../document/context";
import { cutCopy, keysOfSpans, retime, setLooped, spansOfKeys, type Span } from "../../document/cuts";
import { firstAt, settingOf } from "../../document/defaults";
import {
  inline,
  isObject,
  listOf,
  objectOf,
  valueAt,
  type Change,
  type JsonObject,
} from "../../document/json";
import type { Point } from "../../document/machine";
import { player } from "../../play/player";
import { edit, project } from "../../project/project";
import { openAsset, useLive, useStudio, type Asset } from "../../store";
import { currentContext, put, remove, useContext } from "../form/actions";
import { Menu } from "../form/Menu";
import { IconButton, Tabs } from "../parts";
import { AddCurve, contactPrefix, curveLanes, eventLane } from "./common-lanes";
import { CurveView } from "./CurveView";
import { beforeEnd, Lanes, Playhead, snapped, type Lane, type Mark } from "./Lanes";
import { selectPart, usePreviewEnd } from "./surface";
import { TakeStrip, useTake } from "./TakeStrip";

type Facts = NonNullable<ReturnType<typeof factsOf>>;

/** A face's clip may have hundreds. */
const mostFileCurves = 12;

/** Markers that were found are written out when one is moved or added. */
function markerLane(settings: JsonObject, asset: Asset, facts: Facts, now: () => number): Lane {
  const path = [...asset, "markers"];
  const found: Record<string, number[]> = {};
  for (const { name, time } of facts.markers) (found[name] ??= []).push(rounded(time));
  const isListed = isObject(settings.markers);
  const markers = isListed ? objectOf(settings.markers) : found;
  const write = (name: string, times: number[]): Change[] => [[path, { ...markers, [name]: times }]];
  const timesOf = (name: string) => listOf(markers[name]).map(Number);
  const last = facts.duration - 0.01;
  const marks = Object.keys(markers).flatMap((label) =>
    timesOf(label).map((at, i, all): Mark => ({
      label,
      at,
      path: isListed ? [...path, label, i] : undefined,
      within: [0, last],
      move: (to) => write(label, all.with(i, to)),
    })),
  );
  const items = [...new Set(["left", "right", ...Object.keys(markers)])].map((text) => ({
    text,
    choose() {
      edit(write(text, [...timesOf(text), snapped(Math.max(0, Math.min(now(), last)))]));
      selectPart([...path, text, timesOf(text).length]);
    },
  }));
  const hasSteps = facts.contacts.some(({ spans }) => spans.some(([from]) => from > 0));
  const find = {
    text: "find the footfalls",
    reason: hasSteps ? undefined : "no foot lands",
    note: isListed ? "replaces these" : undefined,
    choose: () => {
      edit([[path, "auto"]]);
    },
  };
  return {
    label: "Sync markers",
    kind: "marker",
    marks,
    tools: <Menu icon={Plus} label="Add a marker" items={[...items, find]} />,
  };
}

/** A contact that is changed becomes the clip's own curve, which overrides the one that is found. */
function contactLanes(
  settings: JsonObject,
  asset: Asset,
  { contacts, duration }: Facts,
  now: () => number,
): Lane[] {
  return contacts.map(({ foot, spans: found }) => {
    const path = [...asset, "curves", contactPrefix + foot];
    const own = objectOf(settings.curves)[contactPrefix + foot];
    const spans: Span[] = own === undefined ? found : spansOfKeys(own, duration);
    const write = (changed: Span[]): Change[] => [[path, keysOfSpans(changed.toSorted(([a], [b]) => a - b))]];
    const marks = spans.map(([at, until], i): Mark => ({
      label: foot,
      at,
      until,
      within: [i > 0 ? spans[i - 1][1] : 0, spans.at(i + 1)?.[0] ?? duration],
      move: (from, to) => write(spans.with(i, [from, to])),
    }));
    const toggle = () => {
      const time = Math.max(0, Math.min(now(), duration - 0.05));
      const others = spans.filter(([from, to]) => time < from || time >= to);
      const next = Math.min(
        duration,
        time + 0.2,
        ...spans.map(([from]) => from).filter((from) => from > time),
      );
      edit(write(others.length < spans.length ? others : [...spans, [time, next]]));
    };
    const tools = (
      <>
        {own !== undefined && (
          <IconButton
            icon={Undo2}
            label={`Find the contacts of ${foot} again`}
            onClick={() => {
              remove(path);
            }}
          />
        )}
        <IconButton icon={Plus} label={`Plant or lift ${foot} at the playhead`} onClick={toggle} />
      </>
    );
    return { label: foot, kind: "contact", marks, tools };
  });
}

function Now({ name, duration }: { name: string; duration: number }) {
  const isShown = useStudio(({ preview }) => preview === name);
  const time = useLive(({ previewed }) => previewed * duration);
  return <Playhead time={isShown ? time : 0} duration={duration} />;
}

function makeMontage(context: Context, clip: string) {
  const asset: Asset = [
    "montages",
    unusedName(wordFor(clip), [
      ...Object.keys(objectOf(context.json.montages)),
      ...(context.graph?.montages ?? []),
    ]),
  ];
  put(asset, firstAt({ ...context, clip }, asset));
  openAsset(asset);
}

/** It asks first whether there is a loop, since a clip that is told to find one and cannot is an error. */
function LoopButton({ name, isLooped }: { name: string; isLooped: boolean }) {
  const [hasNone, setHasNone] = useState(false);
  const toggle = async () => {
    const opened = project();
    const take = await opened?.loader.take(useStudio.getState().text, name).catch(() => undefined);
    const context = currentContext();
    const [from = 0, to = take?.clip.duration ?? 0] = listOf(
      valueAt(context.json, ["clips", name, "range"]),
    ).map(Number);
    const next = isLooped ? { from, to } : take?.bestLoop;
    const moves = take && next ? retime(context.json, name, take.kept.from, [next.from, next.to]) : [];
    take?.dispose();
    if (take && !next) setHasNone(true);
    else if (project() === opened) edit([...moves, ...setLooped(context, name, !isLooped)]);
  };
  return (
    <button
      title={
        hasNone
          ? "No pose of the kept part comes back. Keep more of the take."
          : "Keeps the part that loops best, and closes it"
      }
      aria-disabled={hasNone}
      aria-pressed={isLooped}
      onClick={() => void toggle()}
    >
      <Repeat />
      {hasNone ? "No loop found" : "Find a loop"}
    </button>
  );
}

const motions = [
  ["", "As it is"],
  ["root_motion", "Root motion"],
  ["in_place", "In place"],
] as const;

export function ClipEditor({ name }: { name: string }) {
  const context = useContext();
  const { preview, playing } = useStudio();
  const { json, graph } = context;
  const asset: Asset = ["clips", name];
  const settings = objectOf(valueAt(json, asset));
  const take = useTake(name);
  usePreviewEnd();
  const facts = factsOf(graph, name);
  if (!facts) return <p className="empty">This clip has not loaded yet.</p>;
  const { duration } = facts;
  const clock = {
    duration,
    scrub: (time: number) => {
      player.scrub(name, beforeEnd(time, duration));
    },
  };
  const now = () =>
    useStudio.getState().preview === name ? snapped(duration * useLive.getState().previewed) : 0;
  const plays = playing && preview === name;
  const motion = motions.find(([key]) => settings[key])?.[0] ?? "";
  const cut = () => {
    const { from, to } = take?.kept ?? { from: 0, to: duration };
    const start = to - from - now() > 0.5 ? from + now() : from;
    const { name: copy, changes } = cutCopy(context, name, [start, Math.min(to, start + 4)]);
    edit(changes);
    openAsset(["clips", copy]);
  };
  const own = listOf(settings.events).map((event) => objectOf(event).name);
  const fileEvents = facts.events.filter((event) => !own.includes(event.name));
  const fileCurves = facts.curves.filter(
    (curve) =>
      !curve.name.startsWith(contactPrefix) &&
      !(curve.name in objectOf(settings.curves)) &&
      new Set(curve.values).size > 1,
  );
  return (
    <Lanes
      clock={clock}
      playhead={<Now name={name} duration={duration} />}
      overview={<TakeStrip name={name} take={take} />}
      tools={
        <>
          <IconButton
            icon={plays ? Pause : Play}
            label={plays ? "Pause the clip" : "Play the clip"}
            onClick={() => {
              useStudio.setState({ preview: name, playing: !plays, crowdSize: 0 });
            }}
          />
          <button title="Makes another clip from this take, starting at the playhead" onClick={cut}>
            <Scissors />
            Cut a new clip
          </button>
          <LoopButton key={inline(settings.range)} name={name} isLooped={Boolean(settings.find_loop)} />
          <Tabs
            label="Travel"
            value={motion}
            options={motions}
            onChange={(key) => {
              if (key !== motion) edit(key ? settingOf(json, [...asset, key], true) : [[[...asset, motion]]]);
            }}
          />
          <AddCurve context={context} asset={asset} duration={duration} />
          <button
            onClick={() => {
              makeMontage(context, name);
            }}
          >
            <Zap />
            Make a montage
          </button>
        </>
      }
      lanes={[
        eventLane(
          context,
          asset,
          clock,
          now,
          fileEvents.map(({ name: label, at, until }) => ({ label, at, until })),
        ),
        markerLane(settings, asset, facts, now),
        ...contactLanes(settings, asset, facts, now),
        ...curveLanes(context, asset, clock),
        ...fileCurves.slice(0, mostFileCurves).map(({ name: label, values }): Lane => ({
          label,
          kind: "curve",
          content: (
            <CurveView
              keys={values.map((value, i): Point => [(i * duration) / (values.length - 1), value])}
              clock={clock}
            />
          ),
        })),
      ]}
    />
  );
}
