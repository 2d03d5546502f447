import { Download, Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-react";
import { useRef, type PointerEvent } from "react";
import type { Lane } from "../play/lanes";
import { player } from "../play/player";
import { download, stemOf } from "../project/source";
import { useLive, useStudio } from "../store";
import { IconButton } from "./parts";
import { commands } from "./shortcuts";

const secondsShown = 6;
const hues = [222, 168, 275, 345, 195, 95];
const montageHues = [34, 8, 58];

interface Window {
  first: number;
  frames: number;
}

const percent = (share: number) => `${100 * share}%`;

function Spans({ lane, first, frames }: { lane: Lane } & Window) {
  const names = [...new Set(lane.spans.map(({ name }) => name))];
  const shown = lane.spans.filter(({ from, to }) => to > first && from < first + frames);
  return (
    <div className={`lane ${lane.kind}`} role="list" aria-label={lane.name}>
      {shown.map(({ name, from, to }, i) => {
        const start = Math.max(from, first);
        const end = lane.kind === "events" ? (shown.at(i + 1)?.from ?? first + frames) : to;
        const shades = lane.kind === "states" ? hues : montageHues;
        const hue = shades[names.indexOf(name) % shades.length];
        const style = {
          left: percent((start - first) / frames),
          width: percent((end - start) / frames),
          "--hue": hue,
        };
        return (
          <div key={`${from} ${i}`} role="listitem" title={name} style={style}>
            {name}
          </div>
        );
      })}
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
        {lanes.map(({ name }, i) => (
          <div key={i} title={name}>
            {name}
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
  const { frame, lastFrame, hash } = useLive();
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
        onChange={({ target }) => {
          player.seek(target.valueAsNumber);
        }}
      />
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
                download(`${stemOf(name)}.script.json`, player.take?.scriptFile() ?? "");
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
