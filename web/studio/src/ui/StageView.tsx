import {
  Bone,
  Crosshair,
  Focus,
  Footprints,
  Layers,
  Orbit,
  PersonStanding,
  Route,
  Users,
} from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { listOf, objectOf } from "../document/json";
import { nodeOf, nodesOf } from "../document/recipes";
import { player } from "../play/player";
import { hasNodesFor, isShown, type Overlay } from "../stage/layers";
import { Stage } from "../stage/stage";
import { messageOf, selectNode, showFailure, useLive, useStudio } from "../store";
import { Costs } from "./Costs";
import { IconButton, Row, Switch, Tabs } from "./parts";

const toggles = [
  ["skeleton", Bone, "Skeleton", "Shows every bone"],
  ["mask", Layers, "Mask", "Colours the mesh by a layer of the selected layered_blend"],
  [
    "dynamics",
    Orbit,
    "Dynamics",
    "Shows the bodies and limits of all dynamics nodes, and the world's colliders",
  ],
  [
    "feet",
    Footprints,
    "Feet",
    "Shows contacts in green, locked feet in orange, and the ground that is probed",
  ],
  ["targets", Crosshair, "Targets", "Shows effectors and warp targets, with handles"],
  ["matching", Route, "Matching", "Shows the wanted path in green, the take's in orange, and the costs"],
  ["ragdoll", PersonStanding, "Ragdoll", "Shows the ragdoll's bodies"],
  ["source", Users, "Source", "Plays a retargeted clip's source beside the character"],
] as const;

const crowdSizes = [100, 1000, 5000].map((size) => [size, size.toLocaleString("en")] as const);

function CrowdCard() {
  const { crowdSize, drawCrowd, fps } = useStudio();
  const { milliseconds = 0, bytes = 0 } = useLive((live) => live.crowd) ?? {};
  return (
    <section className="card crowd" aria-label="Crowd">
      <p>
        <output>{milliseconds > 0 ? milliseconds.toFixed(1) : "–"}</output> ms a frame
      </p>
      <meter value={(milliseconds * fps) / 1000} title={`Of a frame at ${fps} a second`} />
      <small>
        {milliseconds > 0 ? ((1000 * milliseconds) / crowdSize).toFixed(1) : "–"} µs and{" "}
        {(bytes / crowdSize / 1000).toFixed(1)} kB a character. WebAssembly on one thread, without drawing.
      </small>
      <Tabs
        label="Characters"
        value={crowdSize}
        options={crowdSizes}
        onChange={(size) => {
          useStudio.setState({ crowdSize: size });
        }}
      />
      <Row label="Draw them">
        <Switch
          label="Draw them"
          on={drawCrowd}
          onChange={(on) => {
            useStudio.setState({ drawCrowd: on });
            player.wake();
          }}
        />
      </Row>
    </section>
  );
}

function Overlays() {
  const state = useStudio();
  const { overlays, preview, json, mainJson, node, hasGamepad } = state;
  const isLayered = nodeOf(json, node).type === "layered_blend";
  const layered = nodesOf(json).findLast(([, { type }]) => type === "layered_blend")?.[0];
  const hasWarps = Object.values(objectOf(mainJson.montages)).some((one) => "warps" in objectOf(one));
  const applies: Partial<Record<Overlay, boolean>> = {
    skeleton: true,
    mask: layered !== undefined,
    feet: true,
    targets: hasWarps || undefined,
    source: listOf(mainJson.animations).length > 0,
  };
  const isOn = (key: Overlay) =>
    key === "targets" ? overlays.targets !== false : isShown(state, key) && (key !== "mask" || isLayered);
  const toggle = (key: Overlay) => {
    if (key === "mask" && !isLayered) selectNode(layered);
    useStudio.setState({ overlays: { ...overlays, [key]: !isOn(key) } });
  };
  const offered = toggles.filter(([key]) => applies[key] ?? hasNodesFor(state, key));
  return (
    <>
      <div className="card toolbar" data-many={offered.length > 4}>
        {offered.map(([key, Icon, text, title]) => (
          <button
            key={key}
            title={title}
            aria-label={text}
            aria-pressed={isOn(key)}
            onClick={() => {
              toggle(key);
            }}
          >
            <Icon /> <span>{text}</span>
          </button>
        ))}
      </div>
      {isOn("matching") && <Costs />}
      {preview === undefined ? (
        <p className="hint keys">
          <span>
            <kbd>{hasGamepad ? "Left stick" : "WASD"}</kbd> walks
          </span>
          <span>
            <kbd>{hasGamepad ? "Right trigger" : "Shift"}</kbd> runs
          </span>
          <span>
            <kbd>Drag</kbd> shakes
          </span>
          <span>
            <kbd>Click</kbd> picks a bone
          </span>
        </p>
      ) : (
        <p className="hint">
          {preview}, without the graph
          <button
            onClick={() => {
              useStudio.setState({ preview: undefined });
            }}
          >
            Back to the graph
          </button>
        </p>
      )}
    </>
  );
}

export function StageView({ children }: { children: ReactNode }) {
  const isCrowd = useStudio((state) => state.crowdSize > 0);
  const [view, handles, stage] = [
    useRef<HTMLDivElement>(null),
    useRef<HTMLDivElement>(null),
    useRef<Stage>(null),
  ];
  useEffect(() => {
    try {
      if (view.current && handles.current) stage.current ??= new Stage(view.current, handles.current);
      player.wake();
    } catch (failure) {
      showFailure(`The stage needs WebGL 2: ${messageOf(failure)}`);
    }
  }, [view, handles, stage]);
  return (
    <section className="stage" aria-label="Stage">
      <div className="view" ref={view} />
      <div className="handles" ref={handles} />
      {isCrowd ? <CrowdCard /> : <Overlays />}
      <div className="card corner">
        <IconButton icon={Focus} label="Bring into view" onClick={() => stage.current?.frame()} />
      </div>
      {children}
    </section>
  );
}
