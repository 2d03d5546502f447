import type { Bone, Graph } from "lissom";
import { expressionsOf } from "lissom/authoring";
import { SquarePen, Zap } from "lucide-react";
import { useMemo, useState } from "react";
import { valueAt } from "../document/json";
import { player } from "../play/player";
import { project } from "../project/project";
import { EditsFile } from "../project/typing";
import { openAsset, showFailure, useLive, useStudio } from "../store";
import { Controls } from "./Controls";
import { Face } from "./Face";
import { clipData } from "./graph/gestures";
import { IconButton, Tabs } from "./parts";

const tabs = [
  ["controls", "Controls"],
  ["clips", "Clips"],
  ["bones", "Bones"],
  ["expressions", "Face"],
] as const;

interface ListProps {
  graph: Graph;
  matches: (name: string) => boolean;
}

function Progress() {
  return <progress value={useLive((live) => live.previewed)} />;
}

/** The list is the main graph's, so a clip is edited there unless the shown file has settings for it. */
async function editClip(name: string) {
  const { prefix, json } = useStudio.getState();
  if (prefix !== "" && valueAt(json, ["clips", name]) === undefined) await project()?.show([]);
  openAsset(["clips", name]);
}

function Clips({ graph, matches }: ListProps) {
  const preview = useStudio((state) => state.preview);
  const slot = graph.slots.at(-1);
  if (graph.clips.length === 0) return <p className="empty">This model has no clips.</p>;
  return (
    <ul className="list" aria-label="Clips">
      {graph.clips
        .filter(({ name }) => matches(name))
        .map(({ name, duration }) => (
          <li key={name}>
            <button
              aria-pressed={name === preview}
              title={name}
              draggable
              onDragStart={({ dataTransfer }) => {
                dataTransfer.setData(clipData, name);
              }}
              onClick={() => {
                useStudio.setState(
                  name === preview ? { preview: undefined } : { preview: name, playing: true, crowdSize: 0 },
                );
              }}
            >
              <span>{name}</span>
              <small>{duration.toFixed(2)} s</small>
            </button>
            <IconButton
              icon={SquarePen}
              label={`Edit ${name}`}
              onClick={() => {
                editClip(name).catch(showFailure);
              }}
            />
            {slot !== undefined && (
              <IconButton
                icon={Zap}
                label={`Play ${name} in the slot ${slot}`}
                onClick={() => {
                  player.give({ play: { montage: name, slot } });
                }}
              />
            )}
            {name === preview && <Progress />}
          </li>
        ))}
    </ul>
  );
}

function inTreeOrder(bones: readonly Bone[]) {
  const children = new Map<number, number[]>();
  for (const [bone, { parent }] of bones.entries())
    children.set(parent, [bone, ...(children.get(parent) ?? [])]);
  const below = (parent: number, depth: number) =>
    (children.get(parent) ?? []).map((bone) => ({ bone, depth }));
  const waiting = below(-1, 0);
  const ordered: typeof waiting = [];
  for (let next; (next = waiting.pop()); waiting.push(...below(next.bone, next.depth + 1)))
    ordered.push(next);
  return ordered;
}

function Bones({
  graph: {
    skeleton: { bones },
  },
  matches,
}: ListProps) {
  const picked = useStudio((state) => state.bone);
  return (
    <ul className="list" aria-label="Bones">
      {inTreeOrder(bones)
        .filter(({ bone }) => matches(bones[bone].name))
        .map(({ bone, depth }) => (
          <li key={bone}>
            <button
              aria-pressed={bone === picked}
              style={{ paddingLeft: 12 + 7 * Math.min(depth, 16) }}
              onClick={() => {
                useStudio.setState({ bone: bone === picked ? undefined : bone });
              }}
            >
              <span>{bones[bone].name}</span>
            </button>
          </li>
        ))}
    </ul>
  );
}

export function Sidebar() {
  const graph = useStudio((state) => state.graph);
  const hasFace = useMemo(() => !!graph && expressionsOf(graph).length > 0, [graph]);
  const [chosen, setTab] = useState<(typeof tabs)[number][0]>("controls");
  const tab = chosen === "expressions" && !hasFace ? "controls" : chosen;
  const [filter, setFilter] = useState("");
  const matches = (name: string) => name.toLowerCase().includes(filter.toLowerCase());
  return (
    <aside className="column panel">
      <div className="bar">
        <Tabs
          label="Sidebar"
          value={tab}
          options={hasFace ? tabs : tabs.slice(0, -1)}
          onChange={(next) => {
            setTab(next);
            setFilter("");
          }}
        />
      </div>
      {tab !== "controls" && (
        <input
          type="search"
          placeholder={`Find ${tab}`}
          value={filter}
          onChange={({ target }) => {
            setFilter(target.value);
          }}
        />
      )}
      <div className="scroll">
        {graph && tab === "controls" && (
          <EditsFile value={false}>
            <Controls graph={graph} />
          </EditsFile>
        )}
        {graph && tab === "clips" && <Clips graph={graph} matches={matches} />}
        {graph && tab === "expressions" && (
          <EditsFile value={false}>
            <Face graph={graph} matches={matches} />
          </EditsFile>
        )}
        {graph && tab === "bones" && <Bones graph={graph} matches={matches} />}
      </div>
    </aside>
  );
}
