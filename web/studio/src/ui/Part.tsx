// The form of what is selected in an editor: a state, a transition, a sample or a mark on a timeline.
import { Trash2, X } from "lucide-react";
import { isObject, valueAt, type Path } from "../document/json";
import { poseOf } from "../document/machine";
import { settingAt } from "../document/places";
import { formOf } from "../document/schema";
import { changesToRemove } from "../document/upkeep";
import { selectNode, useStudio } from "../store";
import { selectPart } from "./editors/surface";
import { remove, set } from "./form/actions";
import { Field, Members, summaryOf } from "./form/Field";
import { Name } from "./form/Name";
import { IconButton, Row } from "./parts";

export function Part({ path }: { path: Path }) {
  const json = useStudio((state) => state.json);
  const value = valueAt(json, path);
  if (value === undefined) return null;
  const { schema } = settingAt(json, path);
  const key = path.at(-1);
  const noun = String(path[2]).replace(/s$/, "");
  const isNamed = typeof key === "string";
  const initial = [...path.slice(0, 2), "initial"];
  return (
    <section className="picked part" aria-label={`Selected ${noun}`} key={path.join()}>
      <h2>
        <span>{isNamed ? key : path.length > 4 ? path[3] : summaryOf(value)}</span>
        <small>{noun}</small>
        <IconButton
          icon={Trash2}
          label={`Delete the ${path.length > 4 && noun === "curve" ? "key" : noun}`}
          disabled={!changesToRemove(json, path)}
          onClick={() => {
            remove(path);
          }}
        />
        <IconButton
          icon={X}
          label={`Let go of the ${noun}`}
          onClick={() => {
            selectPart(undefined);
          }}
        />
      </h2>
      <div className="form">
        {isNamed && (
          <Row label="name">
            <Name label={`Name of the ${noun}`} path={path} />
          </Row>
        )}
        {isObject(value) ? (
          <Members schema={formOf(schema, value)} value={value} path={path} />
        ) : (
          <Field
            schema={schema}
            value={value}
            path={path}
            label={{ state: "pose", marker: "at", curve: isNamed ? "keys" : "at, value" }[noun] ?? noun}
          />
        )}
        {noun === "state" && value !== null && (
          <div className="buttons">
            <button
              disabled={valueAt(json, initial) === key}
              onClick={() => {
                set(initial, key);
              }}
            >
              Start in it
            </button>
            <button
              onClick={() => {
                selectNode(poseOf(value));
              }}
            >
              Edit its node
            </button>
          </div>
        )}
      </div>
    </section>
  );
}
