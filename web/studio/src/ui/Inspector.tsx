import { Pencil, SquarePen, Trash2 } from "lucide-react";
import { useState } from "react";
import { objectOf, textOf, valueAt, type Path } from "../document/json";
import { settingAt } from "../document/places";
import { nodeOf } from "../document/recipes";
import { nodeSchemas, settingsSchema } from "../document/schema";
import { changesToRemove } from "../document/upkeep";
import { isPlaceholder, removeNodes } from "../document/wiring";
import { edit } from "../project/project";
import { selectNode, useLive, useStudio } from "../store";
import { BoneActions } from "./BoneActions";
import { assetOf, useEditorTitle } from "./editors/Editor";
import { remove } from "./form/actions";
import { Members } from "./form/Field";
import { Name } from "./form/Name";
import { Problems } from "./form/Problems";
import { Part } from "./Part";
import { IconButton, Row, Select, shortNumber } from "./parts";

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

function Form({ path }: { path: Path }) {
  const json = useStudio((state) => state.json);
  const schema = path.length === 0 ? settingsSchema : settingAt(json, path).schema;
  const about =
    path.length === 0
      ? "Select a node in the graph to tune it, or click the character to pick a bone."
      : schema.description;
  if (!schema.properties)
    return (
      <>
        <p className="about">This file has no node of that name, or none of a known type.</p>
        <Problems path={path} />
      </>
    );
  return (
    <>
      {about && <p className="about">{about}</p>}
      <Members schema={schema} value={objectOf(valueAt(json, path))} path={path} />
    </>
  );
}

export function Inspector() {
  const state = useStudio();
  const { json, node, part, bone, graph, prefix, dock, isPack, isWellFormed } = state;
  const [renaming, setRenaming] = useState<string>();
  const editor = useEditorTitle();
  const asset = node === undefined ? assetOf(state) : undefined;
  const path = node === undefined ? (asset ?? []) : ["nodes", node];
  const type = asset ? asset[0].slice(0, -1) : textOf(nodeOf(json, node).type);
  const isInFile = path.length > 0 && valueAt(json, path) !== undefined;
  const noun = asset ? type : "node";
  // A clip's name is its file's, unless it is a copy.
  const isOwn = isInFile && (asset?.[0] !== "clips" || valueAt(json, [...path, "from"]) !== undefined);
  const boneName = bone === undefined ? undefined : graph?.skeleton.bones.at(bone)?.name;
  const nodes = Object.keys(objectOf(json.nodes)).filter((name) => !isPlaceholder(json, name));
  return (
    <aside className="column panel" aria-label="Inspector">
      <div className="bar">
        <Select
          label="Selected node"
          className="title"
          value={node ?? (asset ? `${asset[1]} ` : wholeGraph)}
          options={[wholeGraph, ...nodes]}
          onChange={(name) => {
            selectNode(name === wholeGraph ? undefined : name);
          }}
        />
        {(asset !== undefined || nodeSchemas.has(type)) && (
          <span className="badge" data-type={type}>
            {type}
          </span>
        )}
        {isOwn && (
          <span className="actions">
            <IconButton
              icon={Pencil}
              label={`Rename the ${noun}`}
              onClick={() => {
                setRenaming(renaming === path.join() ? undefined : path.join());
              }}
            />
            <IconButton
              icon={Trash2}
              label={`Delete the ${noun}`}
              disabled={asset && !changesToRemove(json, asset)}
              onClick={() => {
                if (node === undefined) remove(path);
                else edit(removeNodes(json, [node]));
                selectNode(undefined);
              }}
            />
          </span>
        )}
      </div>
      <div className="scroll" key={path.join()} inert={!isWellFormed}>
        {boneName !== undefined && !isPack && <BoneActions bone={boneName} />}
        {part && dock === "editor" && <Part path={part} />}
        <div className="form">
          {renaming === path.join() && (
            <Row label="name">
              <Name label={`Name of the ${noun}`} path={path} isFocused />
            </Row>
          )}
          {editor !== undefined && dock !== "editor" && (
            <button
              className="to-editor"
              onClick={() => {
                useStudio.setState({ dock: "editor" });
              }}
            >
              <SquarePen />
              Open its editor
            </button>
          )}
          {isPack ? (
            <p className="about">A pack cannot be edited. Open its graph for that.</p>
          ) : (
            <Form path={path} />
          )}
        </div>
      </div>
      {node !== undefined && <Facts node={prefix + node} />}
    </aside>
  );
}
