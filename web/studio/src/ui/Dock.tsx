import { Maximize2, Minimize2 } from "lucide-react";
import { addNode } from "../document/recipes";
import { nodeSchemas } from "../document/schema";
import { follow } from "../project/project";
import { useStudio, type Studio } from "../store";
import { Editor, useEditorTitle } from "./editors/Editor";
import { GraphView } from "./graph/GraphView";
import { suggestionsOf } from "./names";
import { IconButton, Select, Tabs } from "./parts";
import { TextView } from "./TextView";

export function Dock() {
  const state = useStudio();
  const { graph, json, isPack, isWellFormed, isMaximised, diagnostics } = state;
  const editor = useEditorTitle();
  const dock = state.dock === "editor" && editor === undefined ? "graph" : state.dock;
  const tabs: [Studio["dock"], string][] = [["graph", "Graph"]];
  if (editor !== undefined) tabs.push(["editor", editor]);
  if (!isPack) tabs.push(["text", "Text"]);
  const warnings = diagnostics.filter(({ severity }) => severity === "warning").length;
  const show = (tab: typeof dock) => {
    useStudio.setState({ dock: tab, line: undefined });
  };
  return (
    <section className="column panel dock" aria-label="Graph">
      <div className="bar">
        <Tabs label="Graph or text" value={dock} options={tabs} onChange={show} />
        {warnings > 0 && (
          <button
            className="warnings"
            onClick={() => {
              show("text");
            }}
          >
            {warnings} warning{warnings > 1 && "s"}
          </button>
        )}
        {!isPack && isWellFormed && (
          <Select
            label="Add a node"
            className="add"
            value=""
            placeholder="Add a node"
            options={[...nodeSchemas.keys()]}
            onChange={(type) => {
              follow(addNode(json, type, suggestionsOf(state)));
            }}
          />
        )}
        <IconButton
          icon={isMaximised ? Minimize2 : Maximize2}
          label={isMaximised ? "Show the stage" : "Maximise"}
          onClick={() => {
            useStudio.setState({ isMaximised: !isMaximised });
          }}
        />
      </div>
      {dock === "text" && <TextView />}
      {dock === "editor" && <Editor />}
      {dock === "graph" && graph && <GraphView graph={graph} />}
    </section>
  );
}
