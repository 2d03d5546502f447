// A form made from the schema: a row for each plain setting, and a fold for each list, map and object.
import { dynamicsPresets } from "lissom/authoring";
import { ChevronRight, SquarePen } from "lucide-react";
import { useState } from "react";
import { keysAt } from "../../document/choices";
import {
  inline,
  isObject,
  listOf,
  objectOf,
  textOf,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from "../../document/json";
import { limitKinds } from "../../document/recipes";
import { entriesOf, formOf, kindOf, type Schema } from "../../document/schema";
import { openAsset, useStudio } from "../../store";
import { IconButton } from "../parts";
import { set, useContext } from "./actions";
import { Condition } from "./Condition";
import { Name } from "./Name";
import { dragNumber } from "./numbers";
import { Parameter } from "./Parameter";
import { Problems, useProblems, useSeverity } from "./Problems";
import { Add, Forms, Remove } from "./tools";
import { Value } from "./Value";

interface Props {
  schema: Schema;
  value: Json | undefined;
  path: Path;
  /** In place of the key. */
  label?: string;
  /** It is a map's entry, whose key is the user's to choose. */
  isNamed?: boolean;
  isNew?: boolean;
}

export function summaryOf(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(summaryOf).join(", ");
  if (!isObject(value)) return typeof value === "string" ? value : inline(value);
  if (typeof value.to === "string") return `${summaryOf(value.from)} → ${value.to}`;
  const name = value.bone ?? value.pose ?? value.clip ?? value.name ?? value.file ?? value.target;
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

function Contents({ schema, value, path, added }: Props & { added?: string | number }) {
  const context = useContext();
  if (kindOf(schema) === "object") return <Members schema={schema} value={objectOf(value)} path={path} />;
  const entries: [string | number, Json | undefined][] = schema.items
    ? [...listOf(value).entries()]
    : Object.entries(objectOf(value));
  const isNamed = !schema.items && keysAt(context, path, schema.keys)?.isOpen !== false;
  return (
    <>
      {entries.map(([key, item]) =>
        path.join() === "parameters" ? (
          <Parameter key={key} path={[...path, key]} value={item} />
        ) : (
          <Field
            key={key}
            schema={schema.items ?? entriesOf(schema)}
            value={item}
            path={[...path, key]}
            isNamed={isNamed}
            isNew={key === added}
          />
        ),
      )}
      <Problems path={path} isOwn={(key) => !entries.some(([listed]) => listed === key)} />
    </>
  );
}

function bringIntoView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

function Fold({ schema, form, value, path, label, isNamed, isNew }: Props & { form: Schema; label: string }) {
  const key = path.at(-1);
  const isSmall = value !== undefined && inline(value).length < (path.length > 4 ? 50 : 220);
  const isShort = path.length === 3 ? value !== undefined : isSmall && (typeof key === "string" || key === 0);
  const [isOpened, setOpen] = useOpen(
    path,
    isNew === true || (path[0] === "nodes" && isShort && key !== "transitions"),
  );
  const [added, setAdded] = useState<string | number>();
  const severity = useSeverity(path);
  // A fold that holds an error stays open until that is mended.
  const open = isOpened || severity === "error";
  const [top, name] = path;
  const isAsset = path.length === 2 && (top === "clips" || top === "montages");
  const isLimit = path.length === 4 && limitKinds.some((kind) => `${kind}s` === path[2]);
  return (
    <div className="fold" role="group" aria-label={label} data-unset={value === undefined}>
      <div className="row" data-severity={open ? undefined : severity}>
        <button
          className={isNamed && open ? "opener alone" : "opener"}
          aria-expanded={open}
          title={schema.description}
          onClick={() => {
            setOpen(!open);
          }}
        >
          <ChevronRight />
          <span>{label}</span>
          {value !== undefined && (!open || typeof key === "number") && <small>{summaryOf(value)}</small>}
        </button>
        {isNamed && open && <Name label={`Name of ${label}`} path={path} />}
        {isAsset && (
          <IconButton
            icon={SquarePen}
            label={`Edit ${label}`}
            onClick={() => {
              openAsset([top, String(name)]);
            }}
          />
        )}
        {(kindOf(form) !== "object" || value === undefined) && (
          <Add
            label={label}
            path={path}
            form={form}
            value={value}
            onAdd={(at) => {
              setOpen(true);
              setAdded(at[path.length] ?? 0);
              if (path.length === 1 && (top === "clips" || top === "montages"))
                openAsset([top, String(at[1])]);
            }}
          />
        )}
        <Forms label={label} path={path} schema={schema} form={form} />
        <Remove label={label} path={path} />
      </div>
      {open && (
        <div className="inside" ref={isLimit ? bringIntoView : undefined}>
          <Contents schema={form} value={value} path={path} added={added} />
        </div>
      )}
    </div>
  );
}

/** A chain's preset stands between its settings and their defaults. */
function presetValue(json: JsonObject, path: Path): number | undefined {
  const [, , list, , part] = path;
  const name = list === "chains" ? textOf(valueAt(json, [...path.slice(0, 4), "preset"])) : "";
  const preset = name ? new Map(Object.entries(dynamicsPresets())).get(name) : undefined;
  const values =
    path.length === 5 ? preset?.body : path.length === 6 && part === "tip" ? preset?.tip : undefined;
  return values?.[String(path.at(-1))];
}

export function Field(props: Props) {
  const { schema, value, path, isNamed } = props;
  const json = useStudio((state) => state.json);
  const severity = useSeverity(path);
  const key = path.at(-1);
  const label = props.label ?? (typeof key === "number" ? `${key + 1}` : (key ?? ""));
  const form = formOf(schema, value);
  if (["list", "map", "object"].includes(kindOf(form))) return <Fold {...props} form={form} label={label} />;
  const fallback = presetValue(json, path) ?? schema.default;
  const number = value ?? fallback;
  return (
    <>
      <div
        className={typeof key === "number" && !props.label ? "row item" : "row"}
        data-unset={value === undefined}
        data-severity={severity}
      >
        {isNamed ? (
          <Name label={`Name of ${label}`} path={path} />
        ) : (
          <span
            className={typeof number === "number" ? "name draggable" : "name"}
            title={[label, schema.description].join("\n")}
            onPointerDown={(down) => {
              if (typeof number === "number")
                dragNumber(down, form, number, (to) => {
                  set(path, to);
                });
            }}
          >
            {label}
          </span>
        )}
        <Value label={label} form={form} value={value} fallback={fallback} path={path} />
        <Forms label={label} path={path} schema={schema} form={form} />
        <Remove label={label} path={path} />
      </div>
      <Problems path={path} />
      {key === "when" && kindOf(form) === "formula" && <Condition path={path} value={value} />}
    </>
  );
}

const fewSettings = 8;
/** Of an object's many settings, those that most uses start with. */
const alwaysShown = [
  ...["stiffness", "spring_damping", "gravity_scale", "spheres", "capsules"],
  ...[
    "parameters",
    "animations",
    "montages",
    "when",
    "weight",
    "loop",
    "blend_in",
    "blend_out",
    "root_motion",
    "in_place",
  ],
];

export function Members({ schema, value, path }: { schema: Schema; value: JsonObject; path: Path }) {
  const [showsAll, setShowsAll] = useState(false);
  const troubled = useProblems(path).map((problem) => problem.path[path.length]);
  const members = Object.entries(schema.properties ?? {}).filter(([, member]) => isObject(member));
  const shown = [...Object.keys(value), ...(schema.required ?? []), ...alwaysShown, ...troubled];
  const usual = members.filter(([key]) => members.length <= fewSettings || shown.includes(key));
  return (
    <>
      <Problems path={path} isOwn={(key) => path.length > 0 && !members.some(([known]) => known === key)} />
      {(showsAll ? members : usual).map(([key, member]) => (
        <Field key={key} schema={member} value={value[key]} path={[...path, key]} />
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
