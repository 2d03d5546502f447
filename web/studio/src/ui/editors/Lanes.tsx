// A timeline: a ruler with a playhead, over lanes of marks and curves that can be dragged.
import { ZoomIn, ZoomOut } from "lucide-react";
import { useState, type PointerEvent, type ReactNode } from "react";
import { rounded } from "../../document/context";
import type { Change, Path } from "../../document/json";
import { isSamePath } from "../../document/places";
import { edit } from "../../project/project";
import { useStudio } from "../../store";
import { clamp, drag } from "../drag";
import { useSeverity } from "../form/Problems";
import { IconButton, shortNumber } from "../parts";
import { selectPart, surface, takesClips, ticksOf, useSize } from "./surface";

export type Grip = "start" | "end" | "whole";

export interface Mark {
  label: string;
  /** What to call it, if the label changes with it. */
  name?: string;
  at: number;
  /** It makes a span. */
  until?: number;
  /** What a click selects. */
  path?: Path;
  /** Without it, the mark stays where it is. */
  move?: (at: number, until: number, grip: Grip) => Change[];
  /** A span's, if not all three. */
  grips?: Grip[];
  /** The times that it stays between, if not the timeline's. */
  within?: [number, number];
  /** The least seconds that a span can be dragged to. */
  shortest?: number;
}

export interface Lane {
  label: string;
  kind: "clip" | "event" | "marker" | "contact" | "section" | "warp" | "blend" | "curve";
  tools?: ReactNode;
  marks?: Mark[];
  /** Drawn in place of marks. */
  content?: ReactNode;
  /** Takes a clip that is dropped on it. */
  addClip?: (clip: string) => void;
}

export interface Clock {
  duration: number;
  /** Shows that moment on the stage. */
  scrub: (time: number) => void;
}

export const percent = (time: number, duration: number): string => `${(100 * time) / (duration || 1)}%`;
/** A preview loops, so the end of a clip would show its start. */
export const beforeEnd = (time: number, end: number): number => Math.max(0, Math.min(time, end - 1e-4));
export const snapped = (time: number): number => rounded(time, 2);

/** The seconds that a pixel stands for, in the lane of the pressed element. */
export const secondsPerPixel = ({ currentTarget }: PointerEvent, duration: number): number =>
  duration / (currentTarget.closest(".strip")?.clientWidth ?? 1);

export function MarkView({
  mark,
  clock: { duration, scrub },
  row = 0,
}: {
  mark: Mark;
  clock: Clock;
  row?: number;
}) {
  const {
    label,
    name = label,
    shortest: shortestSpan = 0.02,
    path,
    move,
    grips = ["start", "end", "whole"],
    within: [low, high] = [0, duration],
  } = mark;
  const part = useStudio((state) => state.part);
  const severity = useSeverity(path ?? [""]);
  const [dragged, setDragged] = useState<[number, number]>();
  const isSpan = mark.until !== undefined;
  const kept: [number, number] = [mark.at, mark.until ?? mark.at];
  const [at, until] = dragged ?? kept;
  const press = (grip: Grip) => (down: PointerEvent) => {
    down.stopPropagation();
    selectPart(path);
    if (!move || !grips.includes(grip)) return;
    const scale = secondsPerPixel(down, duration);
    const [from, to] = kept;
    const timesAt = (pixels: number): [number, number] => {
      const shifted = (time: number, least: number, most: number) =>
        rounded(clamp(snapped(time + pixels * scale), least, most));
      if (grip === "start") return [shifted(from, low, to - shortestSpan), to];
      if (grip === "end") return [from, shifted(to, from + shortestSpan, high)];
      const start = shifted(from, low, high - (to - from));
      return [start, rounded(start + to - from)];
    };
    drag(down, {
      move(pixels) {
        setDragged(timesAt(pixels));
        scrub(timesAt(pixels)[grip === "end" ? 1 : 0]);
      },
      drop(pixels) {
        edit(move(...timesAt(pixels), grip));
      },
      end() {
        setDragged(undefined);
      },
    });
  };
  const times = `${shortNumber(at)}${isSpan ? ` to ${shortNumber(until)}` : ""} s`;
  return (
    <button
      className={isSpan ? "mark span" : "mark point"}
      style={{
        left: percent(Math.min(at, duration), duration),
        width: isSpan ? percent(until - at, duration) : undefined,
        top: 3 + 21 * row,
      }}
      title={`${name}: ${times}`}
      aria-label={`${name} at ${times}`}
      aria-pressed={path && part && isSamePath(part, path)}
      data-moves={Boolean(move) && grips.includes("whole")}
      data-late={!isSpan && at > 0.9 * duration}
      data-severity={severity}
      onPointerDown={press("whole")}
      onClick={({ detail }) => {
        // The keyboard's click has no press before it.
        if (detail === 0) selectPart(path);
      }}
    >
      <span>{dragged ? times : label}</span>
      {isSpan &&
        move &&
        grips
          .filter((grip) => grip !== "whole")
          .map((grip) => (
            <i key={grip} className={grip} title={`The ${grip} of ${name}`} onPointerDown={press(grip)} />
          ))}
    </button>
  );
}

/** Marks that would cover each other go in rows. */
function rowsOf(marks: Mark[], secondsPerLetter: number): number[] {
  const ends: number[] = [];
  const rows = marks.map(() => 0);
  for (const [i, { at, until, label }] of [...marks.entries()].sort(([, a], [, b]) => a.at - b.at)) {
    const free = ends.findIndex((end) => end <= at + 1e-3);
    rows[i] = free < 0 ? ends.length : free;
    ends[rows[i]] = until ?? at + secondsPerLetter * (label.length + 3);
  }
  return rows;
}

const labelPixels = 150;
const mostZoom = 64;

interface Props {
  clock: Clock;
  lanes: Lane[];
  tools: ReactNode;
  /** A row above the ruler. */
  overview?: ReactNode;
  playhead: ReactNode;
}

export function Lanes({ clock, lanes, tools, overview, playhead }: Props) {
  const { duration, scrub } = clock;
  const [{ width }, sizeRef] = useSize();
  const [zoom, setZoom] = useState(1);
  const pixels = Math.max(100, width - labelPixels - 28) * zoom;
  const seek = (down: PointerEvent) => {
    const box = down.currentTarget.getBoundingClientRect();
    const show = ({ clientX }: { clientX: number }) => {
      scrub(clamp(snapped((duration * (clientX - box.left)) / box.width), 0, duration));
    };
    if (down.button !== 0) return;
    show(down);
    drag(down, {
      move(_x, _y, event) {
        show(event);
      },
    });
  };
  return (
    <div className="column">
      <div className="tools">
        {tools}
        <small />
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          disabled={zoom === 1}
          onClick={() => {
            setZoom(zoom / 2);
          }}
        />
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          disabled={zoom === mostZoom}
          onClick={() => {
            setZoom(zoom * 2);
          }}
        />
      </div>
      {overview}
      <div className="surface" ref={sizeRef} {...surface} onPointerDown={undefined}>
        <div className="sheet-of-lanes">
          <div className="lane-row ruler">
            <header>seconds</header>
            <div
              className="strip"
              style={{ width: pixels }}
              role="group"
              aria-label="Ruler"
              onPointerDown={seek}
            >
              {ticksOf(0, duration, pixels / 70).ticks.map((tick) => (
                <span key={tick} style={{ left: percent(tick, duration) }}>
                  {tick}
                </span>
              ))}
              {playhead}
            </div>
          </div>
          {lanes.map(({ label, kind, tools: laneTools, marks = [], content, addClip }, index) => {
            const rows = rowsOf(marks, (6.5 * duration) / pixels);
            return (
              <div
                key={index}
                className="lane-row"
                data-kind={kind}
                role="group"
                aria-label={label}
                {...(addClip && takesClips(addClip))}
              >
                <header title={label}>
                  <span>{label}</span>
                  {laneTools}
                </header>
                <div
                  className="strip"
                  style={{ width: pixels, height: content ? 46 : 24 + 21 * Math.max(0, ...rows) }}
                  onPointerDown={(down) => {
                    selectPart(undefined);
                    seek(down);
                  }}
                >
                  {content}
                  {marks.map((mark, i) => (
                    <MarkView key={i} mark={mark} clock={clock} row={rows[i]} />
                  ))}
                  {playhead}
                </div>
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}

export function Playhead({ time, duration }: { time: number | undefined; duration: number }) {
  return (
    time !== undefined && (
      <i
        className="now"
        style={{ left: percent(Math.min(time, duration), duration) }}
        data-time={time.toFixed(2)}
      />
    )
  );
}
