// The widget for a setting that fits on one row.
import { ChevronDown, Variable } from "lucide-react";
import { namesAt, parametersOfKind } from "../../document/choices";
import { parametersOf, unusedName } from "../../document/context";
import { firstAt } from "../../document/defaults";
import { inline, listOf, textOf, type Json, type Path } from "../../document/json";
import { kindOf, type Schema } from "../../document/schema";
import { clamp } from "../drag";
import { isNumeric, Select, Slider, Switch, TextInput } from "../parts";
import { put, set, useContext } from "./actions";
import { Menu, type Item } from "./Menu";
import { dragNumber, nudgesOf } from "./numbers";

interface Props {
  label: string;
  form: Schema;
  value: Json | undefined;
  /** What holds while the value is left out. */
  fallback: Json | undefined;
  path: Path;
}

const widestSlider = 1;

const shown = (value: Json | undefined) =>
  value === undefined ? "" : typeof value === "string" ? value : inline(value);

/** Anything that is not a number is kept as text, for the graph's reader to judge. */
function typed(text: string, form: Schema): Json | undefined {
  if (text.trim() === "") return undefined;
  if (form.type === "string") return text;
  return isNumeric(text) ? Number(text) : text === "true" || text === "false" ? text === "true" : text;
}

function Text({ label, form, value, fallback, path }: Props) {
  return (
    <TextInput
      label={label}
      value={shown(value)}
      placeholder={shown(fallback)}
      title={shown(value)}
      {...nudgesOf(form)}
      className={kindOf(form) === "formula" && typeof value === "string" ? "formula" : undefined}
      onCommit={(text) => {
        set(path, typed(text, form));
      }}
    />
  );
}

function Pick(props: Props) {
  const { label, form, value, path } = props;
  const context = useContext();
  const choices = namesAt(context, path, form.names);
  const choose = (name: string) => {
    set(path, name);
  };
  if (choices?.isOpen === false)
    return (
      <Select
        label={label}
        value={textOf(value)}
        placeholder={choices.names.length > 0 ? "" : "none to pick"}
        options={choices.names}
        onChange={choose}
      />
    );
  const items = (choices?.names ?? []).map((text): Item => ({
    text,
    choose: () => {
      choose(text);
    },
  }));
  const fresh = form.names === "graph" ? firstAt(context, path) : undefined;
  if (fresh && "file" in fresh && fresh.file)
    items.push({
      text: "new graph",
      choose: () => {
        put(path, fresh);
      },
    });
  if (choices && ["sync", "event", "group", "curve"].includes(form.names ?? "")) {
    const name = unusedName(form.names ?? "", choices.names);
    items.push({
      text: `new: ${name}`,
      choose: () => {
        choose(name);
      },
    });
  }
  return (
    <>
      <Text {...props} />
      {items.length > 0 && <Menu icon={ChevronDown} label={`Pick ${label}`} items={items} />}
    </>
  );
}

/** A new parameter starts at the number that it replaces. */
function Parameters({ label, value, fallback, path }: Props) {
  const context = useContext();
  const held = value ?? fallback;
  const name = unusedName(
    label.length > 1 ? label : `${String(path[1]).replace(/\W/g, "_")}_${label}`,
    parametersOf(context).keys(),
  );
  const first = typeof held === "number" || typeof held === "boolean" ? held : 0;
  const items: Item[] = [
    ...parametersOfKind(context, "number", "flag").map((text) => ({
      text,
      choose: () => {
        set(path, text);
      },
    })),
    {
      text: "new parameter",
      note: name,
      choose: () => {
        put(path, { value: name, changes: [[["parameters", name], first]] });
      },
    },
  ];
  return <Menu icon={Variable} label={`Parameter for ${label}`} items={items} />;
}

export function Numbers({ label, form, value, fallback, path }: Props) {
  const context = useContext();
  const start = value === undefined && fallback === undefined ? firstAt(context, path) : undefined;
  const given = listOf(value ?? fallback ?? (start && "value" in start ? start.value : undefined));
  const parts = Array.from({ length: Math.max(form.minItems ?? 0, given.length) }, (_, i) => given[i] ?? 0);
  return (
    <div className="numbers">
      {parts.map((part, i) => (
        <span key={i}>
          <TextInput
            label={`${label} ${i + 1}`}
            value={value === undefined ? "" : shown(part)}
            placeholder={Array.isArray(fallback) ? shown(part) : ""}
            {...nudgesOf(form.items ?? {})}
            onCommit={(text) => {
              set(path, parts.with(i, typed(text, form.items ?? {}) ?? 0));
            }}
          />
          {typeof part === "number" && (
            <i
              title="Drag to change it"
              onPointerDown={(down) => {
                dragNumber(down, form.items ?? {}, part, (to) => {
                  set(path, parts.with(i, to));
                });
              }}
            />
          )}
        </span>
      ))}
    </div>
  );
}

export function Value(props: Props) {
  const { label, form, value, fallback, path } = props;
  const kind = kindOf(form);
  const { minimum = -Infinity, maximum = Infinity } = form;
  const current = value ?? fallback;
  const change = (to: Json) => {
    set(path, to);
  };
  if (kind === "null") return <span className="unit">{value === null ? "none" : ""}</span>;
  if (kind === "numbers") return <Numbers {...props} />;
  if (kind === "flag") return <Switch label={label} on={current === true} onChange={change} />;
  if (form.enum)
    return (
      <Select
        label={label}
        value={textOf(value)}
        placeholder={shown(fallback)}
        options={form.enum}
        onChange={change}
      />
    );
  if (form.type === "string") return <Pick {...props} />;
  if (maximum - minimum <= widestSlider && minimum === 0 && typeof current === "number")
    return (
      <Slider
        label={label}
        value={current}
        range={[minimum, maximum]}
        onChange={(to) => {
          change(clamp(to, minimum, maximum));
        }}
      />
    );
  return (
    <>
      <Text {...props} />
      {kind === "formula" && label !== "when" && <Parameters {...props} />}
    </>
  );
}
