import { Bone, Focus, Layers, Orbit } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { nodeOf, nodesOf } from "../document/recipes";
import { player } from "../play/player";
import { Stage } from "../stage/stage";
import { messageOf, selectNode, showFailure, useLive, useStudio } from "../store";
import { IconButton, Row, Switch, Tabs } from "./parts";

const toggles = [
  ["skeleton", Bone, "Skeleton", "Shows every bone"],
  ["mask", Layers, "Mask", "Colours the mesh by a layer of the selected layered_blend"],
  ["dynamics", Orbit, "Dynamics", "Shows the bodies and limits of all nodes, not only of the selected one"],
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
  const { overlays, preview, json, node } = useStudio();
  const isLayered = nodeOf(json, node).type === "layered_blend";
  const layered = nodesOf(json).findLast(([, { type }]) => type === "layered_blend")?.[0];
  const shown = { ...overlays, mask: overlays.mask && isLayered };
  const toggle = (key: keyof typeof shown) => {
    if (key === "mask" && !isLayered) selectNode(layered);
    useStudio.setState({ overlays: { ...overlays, [key]: !shown[key] } });
  };
  return (
    <>
      <div className="card toolbar">
        {toggles.map(([key, Icon, text, title]) => (
          <button
            key={key}
            title={title}
            aria-pressed={shown[key]}
            disabled={key === "mask" && layered === undefined}
            onClick={() => {
              toggle(key);
            }}
          >
            <Icon /> {text}
          </button>
        ))}
      </div>
      {preview === undefined ? (
        <p className="hint">
          <span>
            <kbd>WASD</kbd> walks
          </span>
          <span>
            <kbd>Shift</kbd> runs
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
