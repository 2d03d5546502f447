import { ReactFlowProvider } from "@xyflow/react";
import { Maximize2, Minimize2 } from "lucide-react";
import { useEffect } from "react";
import { useStudio, type Studio } from "../store";
import { Editor, useEditorTitle } from "./editors/Editor";
import { GraphView } from "./graph/GraphView";
import { Tools } from "./graph/Tools";
import { Trail } from "./graph/Trail";
import { useView } from "./graph/view";
import { IconButton, Tabs } from "./parts";
import { TextView } from "./TextView";

function Panels() {
  const view = useView();
  const state = useStudio();
  const { isPack, isMaximised, diagnostics } = state;
  const editor = useEditorTitle();
  const dock = state.dock === "editor" && editor === undefined ? "graph" : state.dock;
  // Otherwise the next click on a card that has an editor would open it.
  useEffect(() => {
    if (dock !== state.dock) useStudio.setState({ dock });
  }, [dock, state.dock]);
  const tabs: [Studio["dock"], string][] = [["graph", "Graph"]];
  if (editor !== undefined) tabs.push(["editor", editor]);
  if (!isPack) tabs.push(["text", "Text"]);
  const warnings = diagnostics.filter(
    ({ severity, isLooseEnd }) => severity === "warning" && !isLooseEnd,
  ).length;
  const show = (tab: typeof dock) => {
    useStudio.setState({ dock: tab, line: undefined });
  };
  return (
    <section className="column panel dock" aria-label="Graph">
      <div className="bar">
        <Tabs label="Graph or text" value={dock} options={tabs} onChange={show} />
        <Trail />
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
        <div className="tools">
          {dock === "graph" && <Tools view={view} />}
          <IconButton
            icon={isMaximised ? Minimize2 : Maximize2}
            label={isMaximised ? "Show the stage" : "Maximise"}
            onClick={() => {
              useStudio.setState({ isMaximised: !isMaximised });
            }}
          />
        </div>
      </div>
      {dock === "text" && <TextView />}
      {dock === "editor" && <Editor />}
      {dock === "graph" && <GraphView view={view} />}
    </section>
  );
}

export const Dock = () => (
  <ReactFlowProvider>
    <Panels />
  </ReactFlowProvider>
);
