import { addNode } from "../document/recipes";
import { nodeSchemas } from "../document/schema";
import { follow } from "../project/project";
import { useStudio } from "../store";
import { GraphView } from "./graph/GraphView";
import { suggestionsOf } from "./names";
import { Select, Tabs } from "./parts";
import { TextView } from "./TextView";

const tabs = [
  ["graph", "Graph"],
  ["text", "Text"],
] as const;

export function Dock() {
  const state = useStudio();
  const { dock, graph, json, isPack, isWellFormed, diagnostics } = state;
  const warnings = diagnostics.filter(({ severity }) => severity === "warning").length;
  const show = (tab: typeof dock) => {
    useStudio.setState({ dock: tab, line: undefined });
  };
  return (
    <section className="column panel" aria-label="Graph">
      <div className="bar">
        <Tabs label="Graph or text" value={dock} options={isPack ? tabs.slice(0, 1) : tabs} onChange={show} />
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
      </div>
      {dock === "text" ? <TextView /> : graph && <GraphView graph={graph} />}
    </section>
  );
}
