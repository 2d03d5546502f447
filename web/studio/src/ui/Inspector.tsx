import { Trash2 } from "lucide-react";
import { textOf } from "../document/json";
import { nodeOf, removeNode } from "../document/recipes";
import { nodeSchemas, settingsSchema } from "../document/schema";
import { follow } from "../project/project";
import { selectNode, useLive, useStudio } from "../store";
import { BoneActions } from "./BoneActions";
import { Members } from "./form/Field";
import { namesOf } from "./names";
import { IconButton, Select, shortNumber } from "./parts";

const wholeGraph = "Graph settings";

function Facts({ node }: { node: string }) {
  const trace = useLive((live) => live.traces.get(node));
  const facts = new Map([["weight", trace?.weight ?? 0], ...(trace?.facts ?? [])]);
  return (
    <dl className="facts">
      {[...facts].map(([key, value]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>{typeof value === "number" ? shortNumber(value) : value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Inspector() {
  const state = useStudio();
  const { json, node, bone, graph, isPack, isWellFormed } = state;
  const settings = nodeOf(json, node);
  const schema = nodeSchemas.get(textOf(settings.type));
  const removal = node !== undefined && schema ? removeNode(json, node) : undefined;
  const boneName = bone === undefined ? undefined : graph?.skeleton.bones.at(bone)?.name;
  return (
    <aside className="column panel" aria-label="Inspector">
      <div className="bar">
        <Select
          label="Selected node"
          className="title"
          value={node ?? wholeGraph}
          options={[wholeGraph, ...namesOf(state, "node")]}
          onChange={(name) => {
            selectNode(name === wholeGraph ? undefined : name);
          }}
        />
        {schema && (
          <span className="badge" data-type={settings.type}>
            {textOf(settings.type)}
          </span>
        )}
        {schema && (
          <IconButton
            icon={Trash2}
            label="Delete the node"
            disabled={!removal}
            onClick={() => {
              if (removal) follow(removal);
            }}
          />
        )}
      </div>
      <div className="scroll" key={node} inert={!isWellFormed}>
        {boneName !== undefined && !isPack && <BoneActions bone={boneName} />}
        <div className="form">
          {isPack && <p className="about">A pack cannot be edited. Open its graph for that.</p>}
          {node === undefined && !isPack && (
            <>
              <p className="about">
                Select a node in the graph to tune it, or click the character to pick a bone.
              </p>
              <Members schema={settingsSchema} value={json} path={[]} />
            </>
          )}
          {node !== undefined && schema && (
            <>
              <p className="about">{schema.description}</p>
              <Members schema={schema} value={settings} path={["nodes", node]} />
            </>
          )}
          {node !== undefined && !schema && !isPack && (
            <p className="about">This file has no node of that name, or none of a known type.</p>
          )}
        </div>
      </div>
      {node !== undefined && <Facts node={node} />}
    </aside>
  );
}
