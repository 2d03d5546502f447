// A form made from the schema: a row for each plain setting, and a fold for each list, map and object.
import { ChevronRight, Plus, X } from "lucide-react";
import { useState, type PointerEvent, type ReactNode } from "react";
import {
  inline,
  isObject,
  listOf,
  objectOf,
  textOf,
  type Json,
  type JsonObject,
  type Path,
} from "../../document/json";
import { presets } from "../../document/presets";
import { limitKinds } from "../../document/recipes";
import {
  entriesOf,
  firstValue,
  formOf,
  formsOf,
  kindOf,
  type Kind,
  type Schema,
} from "../../document/schema";
import { edit } from "../../project/project";
import { useStudio } from "../../store";
import { suggestionsOf } from "../names";
import { IconButton, Select, shortNumber, stepOf, TextInput } from "../parts";
import { Value } from "./Value";

interface Props {
  schema: Schema;
  value: Json | undefined;
  path: Path;
  required?: boolean;
  /** It stands between the setting and its default. */
  preset?: string;
}

const formNames: Partial<Record<Kind, string>> = {
  flag: "on or off",
  null: "nothing",
  object: "settings",
  map: "by name",
};
const nameOfForm = (form: Schema) =>
  form.enum?.join(", ") ?? form.names ?? formNames[kindOf(form)] ?? kindOf(form);

function first(schema: Schema, key: string | number | undefined) {
  const state = useStudio.getState();
  // The selected node is the one being edited, and cannot feed itself.
  const node = Object.keys(objectOf(state.json.nodes)).find((name) => name !== state.node) ?? "";
  return firstValue(schema, { ...suggestionsOf(state), node }, String(key));
}

function summaryOf(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(summaryOf).join(", ");
  if (!isObject(value)) return typeof value === "string" ? value : inline(value);
  if (value.from && value.to) return `${summaryOf(value.from)} → ${summaryOf(value.to)}`;
  const name = value.bone ?? value.pose ?? value.clip ?? value.name ?? value.file;
  return typeof name === "string" ? name : Object.keys(value).join(", ");
}

/** Layers and limits are open while they are the one that the stage marks. */
function useOpen(path: Path, atFirst: boolean): [boolean, (open: boolean) => void] {
  const [open, setOpen] = useState(atFirst);
  const { limit, layer } = useStudio();
  const [, , list, index] = path;
  const kind = limitKinds.find((one) => `${one}s` === list);
  if (path.length !== 4 || typeof index !== "number") return [open, setOpen];
  if (list === "layers")
    return [
      layer === index,
      (to) => {
        useStudio.setState({ layer: to ? index : -1 });
      },
    ];
  if (!kind) return [open, setOpen];
  return [
    limit?.kind === kind && limit.index === index,
    (to) => {
      useStudio.setState({ limit: to ? { kind, index } : undefined });
    },
  ];
}

function Contents({ schema, value, path }: Props) {
  if (kindOf(schema) === "object") return <Members schema={schema} value={objectOf(value)} path={path} />;
  if (schema.items)
    return listOf(value).map((item, i) => (
      <Field key={i} schema={schema.items ?? {}} value={item} path={[...path, i]} />
    ));
  const entries = entriesOf(schema);
  return (
    <>
      {Object.entries(objectOf(value)).map(([key, item]) => (
        <Field key={key} schema={entries} value={item} path={[...path, key]} />
      ))}
      <TextInput
        label={`Add to ${String(path.at(-1))}`}
        className="new"
        value=""
        placeholder="Add a name…"
        onCommit={(key) => {
          if (!(key in objectOf(value))) edit([[[...path, key], first(entries, "")]]);
        }}
      />
    </>
  );
}

function bringIntoView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

function Fold({
  schema,
  value,
  path,
  label,
  about,
  tools,
}: Props & { label: string; about?: string; tools: ReactNode }) {
  const isSmall = value !== undefined && inline(value).length < (path.length > 4 ? 50 : 220);
  const [open, setOpen] = useOpen(
    path,
    path[0] === "nodes" &&
      (path.length === 3
        ? value !== undefined
        : isSmall && (typeof path.at(-1) === "string" || path.at(-1) === 0)),
  );
  const add = () => {
    if (schema.items) edit([[[...path, listOf(value).length], first(schema.items, "")]]);
    else edit([[path, first(schema, path.at(-1))]]);
    setOpen(true);
  };
  return (
    <div className="fold" role="group" aria-label={label} data-unset={value === undefined}>
      <div className="row">
        <button
          className="opener"
          aria-expanded={open}
          title={about}
          onClick={() => {
            setOpen(!open);
          }}
        >
          <ChevronRight />
          <span>{label}</span>
          {value !== undefined && (!open || typeof path.at(-1) === "number") && (
            <small>{summaryOf(value)}</small>
          )}
        </button>
        {(schema.items !== undefined || value === undefined) && (
          <IconButton icon={Plus} label={`Add to ${label}`} onClick={add} />
        )}
        {tools}
      </div>
      {open && (
        <div
          className="inside"
          ref={
            limitKinds.some((kind) => `${kind}s` === path[2]) && path.length === 4 ? bringIntoView : undefined
          }
        >
          <Contents schema={schema} value={value} path={path} />
        </div>
      )}
    </div>
  );
}

/** Dragging a number's name sideways changes it. */
function dragNumber(
  down: PointerEvent<HTMLElement>,
  form: Schema,
  start: number,
  set: (value: number) => void,
) {
  const { currentTarget: name, clientX, pointerId } = down;
  const { minimum = -Infinity, maximum = Infinity, type } = form;
  const step = type === "integer" ? 1 : stepOf(start);
  name.setPointerCapture(pointerId);
  name.onpointermove = (move) => {
    const steps = Math.round((move.clientX - clientX) / 4);
    set(Number(shortNumber(Math.min(maximum, Math.max(minimum, start + steps * step)), 6)));
  };
  name.onlostpointercapture = () => (name.onpointermove = null);
}

function Field({ schema, value, path, required, preset = "" }: Props) {
  const key = path.at(-1);
  const label = typeof key === "number" ? `${key + 1}` : (key ?? "");
  const [forms, form] = [formsOf(schema), formOf(schema, value)];
  const set = (to: Json | undefined) => {
    edit([[path, to]], to === undefined ? undefined : path.join());
  };
  const tools = (
    <>
      {forms.length > 1 && (
        <Select
          label={`Form of ${label}`}
          className="forms"
          value={nameOfForm(form)}
          options={forms.map(nameOfForm)}
          onChange={(name) => {
            set(first(forms.find((one) => nameOfForm(one) === name) ?? form, key));
          }}
        />
      )}
      <IconButton
        icon={X}
        label={`Remove ${label}`}
        className="icon remove"
        disabled={required === true || value === undefined}
        onClick={() => {
          set(undefined);
        }}
      />
    </>
  );
  if (["list", "map", "object"].includes(kindOf(form)))
    return (
      <Fold schema={form} value={value} path={path} label={label} about={schema.description} tools={tools} />
    );
  const fallback = presets[preset]?.[label] ?? schema.default;
  const number = value ?? fallback;
  return (
    <div className={typeof key === "number" ? "row item" : "row"} data-unset={value === undefined}>
      <span
        className={typeof number === "number" ? "name draggable" : "name"}
        title={[label, schema.description].join("\n")}
        onPointerDown={(down) => {
          if (typeof number === "number") dragNumber(down, form, number, set);
        }}
      >
        {label}
      </span>
      <Value label={label} form={form} value={value} fallback={fallback} set={set} />
      {tools}
    </div>
  );
}

const fewSettings = 7;
/** Of the many settings of dynamics, those that tuning starts with. */
const alwaysShown = [
  "stiffness",
  "spring_damping",
  "gravity_scale",
  "spheres",
  "capsules",
  "parameters",
  "montages",
];

export function Members({ schema, value, path }: { schema: Schema; value: JsonObject; path: Path }) {
  const [showsAll, setShowsAll] = useState(false);
  const members = Object.entries(schema.properties ?? {});
  const isRequired = (key: string) => schema.required?.includes(key) === true;
  const usual = members.filter(
    ([key]) => members.length <= fewSettings || key in value || isRequired(key) || alwaysShown.includes(key),
  );
  return (
    <>
      {(showsAll ? members : usual).map(([key, member]) => (
        <Field
          key={key}
          schema={member}
          value={value[key]}
          path={[...path, key]}
          required={isRequired(key)}
          preset={textOf(value.preset)}
        />
      ))}
      {usual.length < members.length && (
        <button
          className="more"
          onClick={() => {
            setShowsAll(!showsAll);
          }}
        >
          {showsAll ? "Fewer settings" : `${members.length - usual.length} more settings`}
        </button>
      )}
    </>
  );
}
