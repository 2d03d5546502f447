// The inputs that a game would give: made from the graph, and recorded as they are given.
import type { Graph, ParameterInfo } from "lissom";
import { Play, Square, Zap } from "lucide-react";
import { useMemo, useState } from "react";
import { MathUtils } from "three";
import { useShallow } from "zustand/shallow";
import { rangeOf } from "../document/ranges";
import { hasSpeedParameter } from "../play/driver";
import { player } from "../play/player";
import type { Triple } from "../play/recording";
import { useLive, useStudio } from "../store";
import { Row, Section, Select, Slider, Switch } from "./parts";

const frameRates = [15, 24, 30, 60, 120, 240];
const updateRates = [1, 2, 3, 4, 8];

function Parameter({ name, type, initial }: ParameterInfo) {
  // An array has no control, so its changes need not draw the row again.
  const isArray = type === "numbers" || type === "vectors";
  const value = useLive(useShallow((live) => (isArray ? initial : (live.parameters.get(name) ?? initial))));
  const { json, size } = useStudio();
  const range = useMemo(() => rangeOf(json, name, Number(initial) || 0), [json, name, initial]);
  const set = (to: number | boolean | number[]) => {
    player.give({ set: { [name]: to } });
  };
  if (typeof value === "object") {
    if (!("x" in value)) return <Row label={name}>{value.length} items</Row>;
    const parts = [value.x, value.y, value.z, ...("w" in value ? [Number(value.w)] : [])];
    const reach = type === "rotation" ? 1 : Math.ceil(size);
    return ["x", "y", "z", "w"].slice(0, parts.length).map((axis, i) => (
      <Row key={axis} label={`${name}.${axis}`}>
        <Slider
          label={`${name}.${axis}`}
          value={parts[i]}
          range={[-reach, reach]}
          onChange={(part) => {
            const changed = parts.with(i, part);
            // A quaternion of zeros is no rotation.
            if (type === "vector" || Math.hypot(...changed) > 1e-3) set(changed);
          }}
        />
      </Row>
    ));
  }
  return (
    <Row label={name}>
      {type === "number" && <Slider label={name} value={Number(value)} range={range} onChange={set} />}
      {type === "flag" && <Switch label={name} on={Boolean(value)} onChange={set} />}
      {type === "trigger" && (
        <button
          aria-label={name}
          onClick={() => {
            set(true);
          }}
        >
          <Zap /> Fire
        </button>
      )}
    </Row>
  );
}

function Montage({ name }: { name: string }) {
  const isPlaying = useLive(({ frame }) =>
    player.take?.lanes.all.some(
      ({ kind, spans }) =>
        kind === "montages" &&
        spans.some((span) => span.name === name && span.from <= frame && frame < span.to),
    ),
  );
  return (
    <button
      aria-pressed={isPlaying}
      onClick={() => {
        player.give(isPlaying ? { stop: name } : { play: name });
      }}
    >
      {isPlaying ? <Square /> : <Play />} <span>{name}</span>
    </button>
  );
}

function Wind() {
  const [x, , z] = useLive(useShallow((live) => live.settings.wind)) ?? [0, 0, 0];
  const [calmFrom, setCalmFrom] = useState(0);
  const speed = Number(Math.hypot(x, z).toFixed(1));
  const from = speed > 0 ? Math.round(MathUtils.radToDeg(Math.atan2(-x, -z))) : calmFrom;
  const blow = (strength: number, degrees: number) => {
    const angle = MathUtils.degToRad(degrees);
    setCalmFrom(degrees);
    player.give({
      wind: [Math.sin(angle), 0, Math.cos(angle)].map((part) =>
        Number((-strength * part).toFixed(4)),
      ) as Triple,
    });
  };
  return (
    <>
      <Row label="Wind, m/s">
        <Slider
          label="Wind"
          value={speed}
          range={[0, 20]}
          onChange={(to) => {
            blow(to, from);
          }}
        />
      </Row>
      <Row label="From, °">
        <Slider
          label="Wind direction"
          value={from}
          range={[-180, 180]}
          onChange={(to) => {
            blow(speed, to);
          }}
        />
      </Row>
    </>
  );
}

/** Far to one side and back by turns, ending between two lines of the grid so that the jump shows. */
function teleport() {
  const isAway = (player.take?.character.transform().position.x ?? 0) > 25;
  player.give({ teleport: [isAway ? -50.25 : 50.25, 0, 0] });
}

function NumberRow(props: {
  label: string;
  value: number;
  options: number[];
  onChange: (value: number) => void;
}) {
  return (
    <Row label={props.label}>
      <Select
        label={props.label}
        value={String(props.value)}
        options={props.options.map(String)}
        onChange={(text) => {
          props.onChange(Number(text));
        }}
      />
    </Row>
  );
}

export function Controls({ graph }: { graph: Graph }) {
  const { fps, travels } = useStudio();
  const lod = useLive((live) => live.settings.lod ?? 0);
  const every = useLive((live) => live.settings.update_every ?? 1);
  const lods = Array.from({ length: Math.max(2, graph.skeleton.lodCount) }, (_, level) => level);
  return (
    <>
      {graph.parameters.length > 0 && (
        <Section title="Parameters">
          {graph.parameters.map((parameter) => (
            <Parameter key={parameter.name} {...parameter} />
          ))}
        </Section>
      )}
      {graph.montages.length > 0 && (
        <Section title="Montages">
          <div className="buttons">
            {graph.montages.map((name) => (
              <Montage key={name} name={name} />
            ))}
          </div>
        </Section>
      )}
      <Section title="World">
        {hasSpeedParameter(graph) && (
          <Row label="Travel at speed">
            <Switch
              label="Travel at speed"
              on={travels}
              onChange={(on) => {
                useStudio.setState({ travels: on });
              }}
            />
          </Row>
        )}
        <Wind />
        <div className="buttons">
          <button onClick={teleport}>Teleport</button>
          <button
            onClick={() => {
              player.give({ reset_dynamics: true });
            }}
          >
            Reset dynamics
          </button>
        </div>
      </Section>
      <Section title="Detail">
        <NumberRow
          label="LOD"
          value={lod}
          options={lods}
          onChange={(to) => {
            player.give({ lod: to });
          }}
        />
        <NumberRow
          label="Frame rate"
          value={fps}
          options={frameRates}
          onChange={(to) => {
            useStudio.setState({ fps: to });
          }}
        />
        <NumberRow
          label="Update every"
          value={every}
          options={updateRates}
          onChange={(to) => {
            player.give({ update_every: to });
          }}
        />
      </Section>
    </>
  );
}
