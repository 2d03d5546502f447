import { Download, History, Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-react";
import { useRef, type PointerEvent } from "react";
import type { Lane, Span } from "../play/lanes";
import { player } from "../play/player";
import { download } from "../project/bytes";
import { stemOf } from "../project/paths";
import { project } from "../project/project";
import { useLive, useStudio } from "../store";
import { IconButton } from "./parts";
import { commands } from "./shortcuts";

const secondsShown = 6;
const hues = [222, 168, 275, 345, 195, 95];
const montageHues = [34, 8, 58];
const rowPixels = { states: 18, montages: 18, events: 14, contacts: 7 };

interface Window {
  first: number;
  frames: number;
}

const percent = (share: number) => `${100 * share}%`;

/** The contacts' thin rows together are as high as one of the others. */
const heightOf = ({ kind, rows }: Lane) => Math.max(18, rows.length * rowPixels[kind]);

function Spans({ lane, first, frames }: { lane: Lane } & Window) {
  const { kind, rows } = lane;
  const names = kind === "events" ? [] : [...new Set(rows.flatMap((row) => row.map(({ name }) => name)))];
  const shades = kind === "montages" ? montageHues : hues;
  const item = ({ name, from, to }: Span, row: number, next: Span | undefined) => {
    const start = Math.max(from, first);
    const end = kind === "events" ? (next?.from ?? first + frames) : to;
    const style = {
      top: row * rowPixels[kind],
      height: rowPixels[kind] - 2,
      left: percent((start - first) / frames),
      width: percent((end - start) / frames),
      "--hue": shades[names.indexOf(name) % shades.length],
    };
    return (
      <div key={`${row} ${from}`} role="listitem" title={name} style={style}>
        {kind !== "contacts" && name}
      </div>
    );
  };
  return (
    <div className={`lane ${kind}`} role="list" aria-label={lane.name} style={{ height: heightOf(lane) }}>
      {rows.flatMap((spans, row) =>
        spans
          .filter(({ from, to }) => to > first && from < first + frames)
          .map((span, i, shown) => item(span, row, shown.at(i + 1))),
      )}
    </div>
  );
}

function Tracks() {
  const { frame, lastFrame } = useLive();
  const fps = useStudio((state) => state.fps);
  const frames = secondsShown * fps;
  // The window moves only when the playhead would leave it.
  const start = useRef(0);
  const first = (start.current = Math.max(
    0,
    frame - 0.95 * frames,
    Math.min(start.current, frame, lastFrame - frames / 2),
  ));
  const lanes = player.take?.lanes.all ?? [];
  const seconds = Array.from({ length: secondsShown }, (_, i) => Math.ceil(first / fps) + i);
  const scrub = ({ currentTarget, clientX, pointerId, buttons }: PointerEvent) => {
    if (buttons !== 1) return;
    currentTarget.setPointerCapture(pointerId);
    const { left, width } = currentTarget.getBoundingClientRect();
    player.seek(Math.round(first + (frames * (clientX - left)) / width));
  };
  return (
    <div className="tracks">
      <div className="names">
        {lanes.map((lane, i) => (
          <div key={i} title={lane.name} style={{ height: heightOf(lane) }}>
            {lane.name}
          </div>
        ))}
      </div>
      <div
        className="lanes"
        onPointerDown={scrub}
        onPointerMove={(event) => {
          if (event.currentTarget.hasPointerCapture(event.pointerId)) scrub(event);
        }}
      >
        {seconds.map((second) => (
          <div key={second} className="second" style={{ left: percent((second * fps - first) / frames) }}>
            {second} s
          </div>
        ))}
        {lanes.map((lane, i) => (
          <Spans key={i} lane={lane} first={first} frames={frames} />
        ))}
        <div className="playhead" style={{ left: percent((frame - first) / frames) }} />
      </div>
    </div>
  );
}

function Position() {
  const { frame, lastFrame, hash, replayed } = useLive();
  const fps = useStudio((state) => state.fps);
  return (
    <>
      <output className="clock" aria-label="Time" aria-live="off">
        {(frame / fps).toFixed(2)} s
      </output>
      <input
        type="range"
        aria-label="Frame"
        max={lastFrame}
        value={frame}
        onChange={({ target, nativeEvent }) => {
          if (nativeEvent.type === "input") player.seek(target.valueAsNumber);
        }}
      />
      {replayed !== undefined && <progress aria-label="Replaying" value={replayed} />}
      <output
        className="hash"
        aria-label="Hash"
        aria-live="off"
        title="This frame's hash, as lissom run prints it"
      >
        {hash}
      </output>
    </>
  );
}

function BringBack() {
  const seconds = useStudio((state) => state.earlierTakes.at(-1)?.recording.seconds);
  if (seconds === undefined) return null;
  return (
    <button
      className="earlier"
      aria-label="Bring back the earlier recording"
      title="Brings back the recording as it was before it was cut short or replaced"
      onClick={() => {
        player.bringBack("earlierTakes");
      }}
    >
      <History /> {seconds.toFixed(1)} s
    </button>
  );
}

/** The options of `lissom view` that `lissom run` needs too. */
function loadFlags() {
  const { tolerance, allowOutsideFiles } = project()?.source.options ?? {};
  return [
    ...(tolerance ? [`--tolerance ${tolerance}`] : []),
    ...(allowOutsideFiles ? ["--allow-outside-files"] : []),
  ];
}

export function Timeline() {
  const { playing, name = "", graph, crowdSize, preview } = useStudio();
  const isLive = crowdSize === 0 && preview === undefined;
  return (
    <section className="timeline" aria-label="Timeline" inert={!graph}>
      <div className="transport">
        <IconButton icon={StepBack} label="Step back" disabled={!isLive} onClick={commands.stepBack} />
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? "Pause" : "Play"}
          className="icon round"
          onClick={commands.playOrPause}
        />
        <IconButton icon={StepForward} label="Step" onClick={commands.step} />
        {isLive && (
          <>
            <Position />
            <BringBack />
            <IconButton
              icon={RotateCcw}
              label="New recording"
              onClick={() => {
                player.restart();
              }}
            />
            <button
              title="Saves the recording, for lissom run --script"
              onClick={() => {
                download(`${stemOf(name)}.script.json`, player.take?.scriptFile(loadFlags()) ?? "");
              }}
            >
              <Download /> Script
            </button>
          </>
        )}
      </div>
      {crowdSize === 0 && <Tracks />}
    </section>
  );
}
