import { dynamicsPresets } from "lissom/authoring";
import { X } from "lucide-react";
import { ancestorsOf } from "../document/context";
import { listOf, textOf } from "../document/json";
import {
  addChain,
  addLayer,
  addLimit,
  append,
  limitKinds,
  nodeOf,
  nodesOf,
  type LimitKind,
} from "../document/recipes";
import { follow } from "../project/project";
import { useStudio } from "../store";
import { IconButton, Select } from "./parts";

/** What can be made from the picked bone. */
export function BoneActions({ bone }: { bone: string }) {
  const { json, node, size, graph, preview } = useStudio();
  const dynamics =
    nodeOf(json, node).type === "dynamics"
      ? node
      : nodesOf(json).findLast(([, { type }]) => type === "dynamics")?.[0];
  const layers = new Map(
    nodesOf(json).flatMap(([name, { layers: list }]) =>
      listOf(list).map(
        (_, index, all) => [all.length > 1 ? `${name}, layer ${index + 1}` : name, { name, index }] as const,
      ),
    ),
  );
  const lineage = (name: string) => [name, ...ancestorsOf(graph, name)];
  const limit = (into: string, kind: LimitKind) => {
    follow(addLimit(json, into, kind, bone, size));
    useStudio.setState({ limit: { kind, index: listOf(nodeOf(json, into)[`${kind}s`]).length } });
  };
  const filter = (label: string) => {
    const { name, index } = layers.get(label) ?? { name: "", index: 0 };
    follow(append(json, name, ["layers", index, "filters"], { bone }));
    useStudio.setState({ layer: index });
  };
  return (
    <section className="picked" aria-label="Picked bone">
      <h2>
        <span>{bone}</span>
        <small>bone</small>
        <IconButton
          icon={X}
          label="Let go of the bone"
          onClick={() => {
            useStudio.setState({ bone: undefined });
          }}
        />
      </h2>
      <p>Swing it, and all below it, as</p>
      <div className="buttons">
        {Object.keys(dynamicsPresets())
          .filter((name) => name !== "none")
          .map((preset) => (
            <button
              key={preset}
              onClick={() => {
                follow(addChain(json, bone, preset, lineage, node));
              }}
            >
              {preset}
            </button>
          ))}
      </div>
      {dynamics !== undefined && (
        <>
          <p>Keep the bodies of {dynamics} away with a</p>
          <div className="buttons">
            {limitKinds.map((kind) => (
              <button
                key={kind}
                onClick={() => {
                  limit(dynamics, kind);
                }}
              >
                {kind}
              </button>
            ))}
          </div>
        </>
      )}
      <p>Make it a filter of</p>
      <div className="buttons">
        <button
          disabled={!graph?.clips.length}
          onClick={() => {
            follow(addLayer(json, bone, preview ?? graph?.clips[0].name ?? "", textOf(json.output)));
          }}
        >
          a new layer
        </button>
        {layers.size > 0 && (
          <Select
            label="Layer to filter"
            value=""
            placeholder="the layer of…"
            options={[...layers.keys()]}
            onChange={filter}
          />
        )}
      </div>
    </section>
  );
}
