import { Plus, Shapes, X } from "lucide-react";
import { kindOfParameter, parameterKinds } from "../../document/context";
import { isObject, listOf, objectOf, textOf, type Json, type Path } from "../../document/json";
import { declare, initialOf, withKind } from "../../document/parameters";
import { settingAt } from "../../document/places";
import { formOf } from "../../document/schema";
import { useStudio } from "../../store";
import { IconButton, Row, Select } from "../parts";
import { add, remove, set, useCanRemove } from "./actions";
import { Menu } from "./Menu";
import { Name } from "./Name";
import { NumberInput } from "./numbers";
import { Problems } from "./Problems";
import { Value } from "./Value";

const scalars = ["number", "flag", "trigger"];
const quantities = {
  number: ["auto", "plain", "length", "angle"],
  vector: ["auto", "plain", "length", "direction", "scale"],
};

/** Its name, kind, first value and quantity, whether the file has them in the short form or the long one. */
export function Parameter({ path, value }: { path: Path; value: Json | undefined }) {
  const json = useStudio((state) => state.json);
  const [name, kind, initial] = [String(path[1]), kindOfParameter(value), initialOf(value)];
  const isUsed = !useCanRemove(path);
  const at = isObject(value) ? [...path, kind] : path;
  const isArray = kind === "numbers" || kind === "vectors";
  const editor = (label: string, where: Path, part: Json) =>
    typeof part === "number" ? (
      <NumberInput
        label={label}
        value={part}
        onChange={(to) => {
          set(where, to);
        }}
      />
    ) : (
      <Value
        label={label}
        form={formOf(settingAt(json, where).schema, part)}
        value={part}
        fallback={undefined}
        path={where}
      />
    );
  const kinds = parameterKinds
    .filter((other) => other !== kind)
    .map((other) => ({
      text: other,
      reason:
        isUsed && !(scalars.includes(kind) && scalars.includes(other))
          ? `it is used as a ${kind}`
          : undefined,
      choose: () => {
        set(path, withKind(value, other));
      },
    }));
  return (
    <div className="parameter" role="group" aria-label={name}>
      <div className="row">
        <Name label={`Name of ${name}`} path={path} />
        <Menu icon={Shapes} label={`Kind of ${name}`} text={kind} items={kinds} />
        {isArray && (
          <IconButton
            icon={Plus}
            label={`Add to ${name}`}
            onClick={() => {
              add([...at, listOf(initial).length]);
            }}
          />
        )}
        <IconButton
          icon={X}
          label={`Remove ${name}`}
          className="icon remove"
          disabled={isUsed}
          onClick={() => {
            remove(path);
          }}
        />
      </div>
      {kind !== "trigger" && (
        <div className="inside">
          {!isArray && <Row label="starts at">{editor(`First ${name}`, at, initial)}</Row>}
          {isArray &&
            listOf(initial).map((item, i, all) => (
              <Row key={i} label={`[${i}]`}>
                {editor(`${name}[${i}]`, [...at, i], item)}
                <IconButton
                  icon={X}
                  label={`Remove ${name}[${i}]`}
                  className="icon remove"
                  disabled={all.length === 1}
                  onClick={() => {
                    remove([...at, i]);
                  }}
                />
              </Row>
            ))}
          {kind !== "flag" && kind !== "rotation" && (
            <Row label="quantity">
              <Select
                label={`Quantity of ${name}`}
                value={textOf(objectOf(value).quantity)}
                placeholder="auto"
                options={quantities[kind.startsWith("number") ? "number" : "vector"]}
                onChange={(to) => {
                  set(path, declare(kind, initial, to === "auto" ? undefined : to));
                }}
              />
            </Row>
          )}
        </div>
      )}
      <Problems path={path} />
    </div>
  );
}
