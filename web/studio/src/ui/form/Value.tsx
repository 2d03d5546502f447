// The widget for a setting that fits on one row.
import { inline, listOf, textOf, type Json } from "../../document/json";
import { kindOf, type Schema } from "../../document/schema";
import { useStudio } from "../../store";
import { namesOf } from "../names";
import { isNumeric, Select, Slider, Switch, TextInput } from "../parts";

interface Props {
  label: string;
  form: Schema;
  value: Json | undefined;
  /** What holds while the value is left out. */
  fallback: Json | undefined;
  set: (value: Json | undefined) => void;
}

const widestSlider = 1;

const shown = (value: Json | undefined) =>
  value === undefined ? "" : typeof value === "string" ? value : inline(value);

/** Anything that is not a number is kept as text, for the graph's reader to judge. */
function typed(text: string, form: Schema): Json | undefined {
  if (text.trim() === "") return undefined;
  if (kindOf(form) === "text") return text;
  return isNumeric(text) ? Number(text) : text === "true" || text === "false" ? text === "true" : text;
}

function Name({ label, form, value, set }: Props) {
  const options = namesOf(useStudio(), form.names ?? "node");
  return <Select label={label} value={textOf(value)} options={options} onChange={set} />;
}

function Numbers({ label, form, value, fallback, set }: Props) {
  const given = listOf(value ?? fallback);
  const parts = Array.from({ length: Math.max(form.minItems ?? 0, given.length) }, (_, i) => given[i] ?? 0);
  return (
    <div className="numbers">
      {parts.map((part, i) => (
        <TextInput
          key={i}
          label={`${label} ${i + 1}`}
          value={value === undefined ? "" : shown(part)}
          placeholder={Array.isArray(fallback) ? shown(part) : ""}
          onCommit={(text) => {
            set(parts.with(i, typed(text, form.items ?? {}) ?? 0));
          }}
        />
      ))}
    </div>
  );
}

export function Value(props: Props) {
  const { label, form, value, fallback, set } = props;
  const kind = kindOf(form);
  const { minimum = -Infinity, maximum = Infinity } = form;
  const current = value ?? fallback;
  if (kind === "null") return <span className="unit">nothing</span>;
  if (kind === "name") return <Name {...props} />;
  if (kind === "numbers") return <Numbers {...props} />;
  if (kind === "flag") return <Switch label={label} on={current === true} onChange={set} />;
  if (form.enum)
    return (
      <Select
        label={label}
        value={textOf(value)}
        placeholder={shown(fallback)}
        options={form.enum}
        onChange={set}
      />
    );
  if (maximum - minimum <= widestSlider && minimum === 0 && typeof current === "number")
    return <Slider label={label} value={current} range={[minimum, maximum]} onChange={set} />;
  return (
    <TextInput
      label={label}
      value={shown(value)}
      placeholder={shown(fallback)}
      title={shown(value)}
      className={kind === "formula" && typeof value === "string" ? "formula" : undefined}
      onCommit={(text) => {
        set(typed(text, form));
      }}
    />
  );
}
