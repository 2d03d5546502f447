// The inputs that a game would give: made from the graph, and recorded as they are given.
import type { Graph } from "lissom";
import { Play, Square } from "lucide-react";
import { useState } from "react";
import { MathUtils, Vector3 } from "three";
import { useShallow } from "zustand/shallow";
import { worldPosition } from "../play/controller";
import { player } from "../play/player";
import { rounded, type Colliders, type Triple } from "../play/recording";
import { stairsAndLedge } from "../play/terrain";
import { useLive, useStudio } from "../store";
import { Parameter } from "./Parameters";
import { Row, Section, Select, Slider, Switch } from "./parts";

const frameRates = [15, 24, 30, 60, 120, 240];
const updateRates = [1, 2, 3, 4, 8];

function Montage({ name }: { name: string }) {
  const isPlaying = useLive((live) => live.montages.has(name));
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
  const isAway = (player.throng?.center.x ?? player.take?.capsule.shift[0] ?? 0) > 25;
  player.give({ teleport: [isAway ? -50.25 : 50.25, 0, 0] });
}

/** Each is a list of the world's colliders, as it is when switched on. */
const things: [label: string, key: keyof Colliders, make: (scale: number, near: Vector3) => Colliders][] = [
  ["Stairs, ledge", "boxes", (scale) => ({ boxes: stairsAndLedge(scale) })],
  ["Solid floor", "planes", () => ({ planes: [{ point: [0, 0, 0], normal: [0, 1, 0] }] })],
  [
    "Ball",
    "spheres",
    (scale, near) => {
      const center = new Vector3(0.5, 1, -0.5).multiplyScalar(scale).add(near).toArray();
      return {
        spheres: [{ center: center.map((part) => rounded(part)) as Triple, radius: rounded(0.2 * scale) }],
      };
    },
  ],
];

function Things() {
  const world = useLive((live) => live.settings.world);
  return things.map(([label, key, make]) => (
    <Row key={key} label={label}>
      <Switch
        label={label}
        on={world?.[key] !== undefined}
        onChange={(on) => {
          const { take } = player;
          const others = Object.fromEntries(Object.entries(world ?? {}).filter(([name]) => name !== key));
          if (take)
            player.give({ world: { ...others, ...(on && make(take.scale, worldPosition(take.capsule))) } });
        }}
      />
    </Row>
  ));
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
  const { fps, travels, crowdSize } = useStudio();
  const travel = player.take?.bindings.speed ? "Travel at speed" : "Travel";
  const lod = useLive((live) => live.settings.lod ?? 0);
  const every = useLive((live) => live.settings.update_every ?? 1);
  const lods = Array.from({ length: Math.max(2, graph.skeleton.lodCount) }, (_, level) => level);
  return (
    <>
      {graph.parameters.length > 0 && (
        <Section title="Parameters">
          {graph.parameters.map((parameter) => (
            <Parameter key={parameter.name} graph={graph} {...parameter} />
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
        {crowdSize === 0 && (
          <>
            <Row label={travel}>
              <Switch
                label={travel}
                on={travels}
                onChange={(on) => {
                  useStudio.setState({ travels: on });
                }}
              />
            </Row>
            <Things />
          </>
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
