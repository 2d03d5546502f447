// A face's expressions, each with its value now and a control if the graph has a parameter for it.
import type { Graph } from "lissom";
import { expressionsOf, type FaceExpression } from "lissom/authoring";
import { SlidersHorizontal } from "lucide-react";
import { useEffect, useMemo } from "react";
import { objectOf, textOf, valueAt, type JsonObject } from "../document/json";
import { freeName } from "../document/mentions";
import { nodeOf, nodesOf } from "../document/recipes";
import { player } from "../play/player";
import { parameterOf } from "../play/values";
import { edit } from "../project/project";
import { useLive, useStudio } from "../store";
import { IconButton, Row, Slider } from "./parts";

/** A parameter, and its entry in a `set_curves` node at the end of the graph. */
function addControl(json: JsonObject, expression: string) {
  const word = expression.replace(/\W/g, "_").replace(/^(?=\d)/, "_");
  const parameter = freeName(objectOf(json.parameters), `face_${word}`);
  const output = textOf(json.output);
  if (nodeOf(json, output).type === "set_curves") {
    edit([
      [["parameters", parameter], 0],
      [["nodes", output, "curves", expression], parameter],
    ]);
    return;
  }
  const node = freeName(objectOf(json.nodes), "face");
  edit([
    [["parameters", parameter], 0],
    [["nodes", node], { type: "set_curves", input: output, curves: { [expression]: parameter } }],
    [["output"], node],
  ]);
}

function Expression({ graph, name, curve }: FaceExpression & { graph: Graph }) {
  const json = useStudio((state) => state.mainJson);
  const canEdit = useStudio(({ isPack, prefix }) => !isPack && prefix === "");
  const parameter = nodesOf(json)
    .map(([, node]) => parameterOf(graph, node.type === "set_curves" && valueAt(node, ["curves", name])))
    .findLast((one) => one?.type === "number")?.name;
  const shown = useLive((live) => live.curves.at(curve) ?? 0);
  const given = useLive((live) => Number(live.parameters.get(parameter ?? "") ?? 0));
  return (
    <div className="expression">
      <Row label={name}>
        {parameter === undefined ? (
          <IconButton
            icon={SlidersHorizontal}
            label={`Add a control for ${name}`}
            disabled={!canEdit}
            onClick={() => {
              addControl(json, name);
            }}
          />
        ) : (
          <Slider
            label={name}
            value={given}
            range={[0, 1]}
            onChange={(to) => {
              player.give({ set: { [parameter]: to } });
            }}
          />
        )}
      </Row>
      <div role="meter" aria-label={`${name} now`} aria-valuenow={shown} aria-valuemax={1}>
        <div style={{ width: `${100 * shown}%` }} />
      </div>
    </div>
  );
}

export function Face({ graph, matches }: { graph: Graph; matches: (name: string) => boolean }) {
  const expressions = useMemo(() => expressionsOf(graph), [graph]);
  useEffect(() => {
    useStudio.setState({ isCloseUp: true });
    return () => {
      useStudio.setState({ isCloseUp: false });
    };
  }, []);
  return (
    <section className="section" aria-label="Expressions">
      {expressions
        .filter(({ name }) => matches(name))
        .map((expression) => (
          <Expression key={expression.name} graph={graph} {...expression} />
        ))}
    </section>
  );
}
