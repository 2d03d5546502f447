// The whole take that a clip comes from, with the part that it keeps.
import type { Take } from "lissom/authoring";
import { useEffect, useState } from "react";
import { clipNamed } from "../../document/context";
import { isTimed, setRange } from "../../document/cuts";
import { inline, listOf, objectOf, valueAt } from "../../document/json";
import { player } from "../../play/player";
import { project } from "../../project/project";
import { useStudio } from "../../store";
import { shortNumber } from "../parts";
import { beforeEnd, MarkView, percent } from "./Lanes";

/** Nothing while it loads, and for a clip that is its whole take. */
export function useTake(name: string): Take | undefined {
  const { json, graph } = useStudio();
  const { from, range, find_loop } = objectOf(valueAt(json, ["clips", name]));
  const isCut = range !== undefined || Boolean(find_loop);
  const cut = inline([from ?? null, range ?? null, find_loop ?? null, json.animations ?? null]);
  const skeleton = graph?.skeleton.fingerprint;
  const [take, setTake] = useState<Take>();
  useEffect(() => {
    let isWanted = isCut;
    // A graph that does not load has its own message, and then the strip goes by `range` alone.
    const loading = isCut ? project()?.loader.take(useStudio.getState().text, name) : undefined;
    void loading?.then(
      (loaded) => {
        if (isWanted) setTake(loaded);
        else loaded.dispose();
      },
      () => undefined,
    );
    return () => {
      isWanted = false;
    };
  }, [name, isCut, cut, skeleton]);
  useEffect(
    () => () => {
      if (take) player.release(take);
    },
    [take],
  );
  return isCut ? take : undefined;
}

export function TakeStrip({ name, take }: { name: string; take: Take | undefined }) {
  const { json, graph } = useStudio();
  const { from: source, range, find_loop } = objectOf(valueAt(json, ["clips", name]));
  const own = clipNamed(graph, name)?.duration ?? 0;
  const [from = 0, to = take?.clip.duration ?? own] = listOf(range).map(Number);
  const duration = take?.clip.duration ?? Math.max(to, clipNamed(graph, source)?.duration ?? 0);
  const scrub = (time: number) => {
    player.scrub(name, take ? beforeEnd(time, duration) : beforeEnd(time - from, own), take?.clip);
  };
  const label = `${find_loop ? "Searched" : "Kept"}: ${shortNumber(from)} to ${shortNumber(Math.min(to, duration))} s`;
  // Another search may find a shorter lap, which would leave them past its end.
  const isFixed = Boolean(find_loop) && isTimed(json, name);
  return (
    <div
      className="lane-row take"
      role="group"
      aria-label="Take"
      aria-busy={(range !== undefined || Boolean(find_loop)) && !take ? true : undefined}
    >
      <header title="Drag the ends of the kept part to cut the take">
        <span>
          Take <small>{shortNumber(duration)} s</small>
        </span>
      </header>
      <div
        className="strip"
        onPointerUp={() => {
          if (take) player.scrub(name, 0);
        }}
      >
        {find_loop && take && (
          <u
            className="lap"
            title="The loop"
            style={{
              left: percent(take.kept.from, duration),
              width: percent(take.kept.to - take.kept.from, duration),
            }}
          />
        )}
        {take?.contacts.slice(0, 2).flatMap(({ spans }, foot) =>
          spans.map(([at, until]) => (
            <u
              key={`${foot} ${at}`}
              style={{
                left: percent(at, duration),
                width: percent(until - at, duration),
                bottom: 8 - 4 * foot,
              }}
            />
          )),
        )}
        <MarkView
          clock={{ duration, scrub }}
          mark={{
            label: isFixed ? `${label}. Turn the loop off to change this.` : label,
            name: "the kept part",
            at: from,
            until: Math.min(to, duration),
            shortest: find_loop ? Number(listOf(find_loop)[0] ?? 0.4) + 0.15 : 0.1,
            move: isFixed ? undefined : (at, until) => setRange(json, name, [at, until]),
          }}
        />
      </div>
    </div>
  );
}
