// The buttons at the end of a row.
import { ChevronsUpDown, Plus, X } from "lucide-react";
import { convert } from "../../document/conversion";
import { firstAt, newKeysAt } from "../../document/defaults";
import { listOf, type Json, type Path } from "../../document/json";
import { formsOf, kindOf, type Kind, type Schema } from "../../document/schema";
import { IconButton } from "../parts";
import { commands } from "../shortcuts";
import { add, put, reasonOf, remove, useCanRemove, useContext } from "./actions";
import { Menu, type Item } from "./Menu";

interface Props {
  label: string;
  path: Path;
}

const formNames: Partial<Record<Kind, string>> = {
  flag: "on or off",
  null: "none",
  object: "settings",
  map: "by name",
};
const nameOfForm = (form: Schema) =>
  form.enum?.join(", ") ?? form.names ?? formNames[kindOf(form)] ?? kindOf(form);

/** Offers the other ways to write a setting, and says what each would lose. */
export function Forms({ label, path, schema, form }: Props & { schema: Schema; form: Schema }) {
  const context = useContext();
  const others = formsOf(schema).filter((other) => nameOfForm(other) !== nameOfForm(form));
  const items = others.map((other): Item => {
    const start = convert(context, path, other);
    return {
      text: `as ${nameOfForm(other)}`,
      reason: reasonOf(start),
      note: "value" in start ? start.value.loss : undefined,
      choose() {
        if ("value" in start) put(path, { ...start, value: start.value.value });
      },
    };
  });
  return items.length > 0 && <Menu icon={ChevronsUpDown} label={`Form of ${label}`} items={items} />;
}

export function Remove({ label, path }: Props) {
  const canGo = useCanRemove(path);
  return (
    <IconButton
      icon={X}
      label={`Remove ${label}`}
      className="icon remove"
      disabled={!canGo}
      onClick={() => {
        remove(path);
      }}
    />
  );
}

/** Adds an item to a list or an entry to a map, or gives a setting its first value. */
export function Add({
  label,
  path,
  form,
  value,
  onAdd,
}: Props & { form: Schema; value: Json | undefined; onAdd: (added: Path) => void }) {
  const context = useContext();
  const name = `Add to ${label}`;
  const adding = (at: Path) => () => {
    add(at);
    onAdd(at);
  };
  let at = value === undefined ? path : [...path, listOf(value).length];
  if (kindOf(form) === "map") {
    const { picked, fresh } = newKeysAt(context, path, form);
    const keys = [...(fresh === undefined ? [] : [fresh]), ...picked];
    if (picked.length > 0 || fresh === undefined) {
      const reason =
        keys.length > 0 ? reasonOf(firstAt(context, [...path, keys[0]])) : "There is nothing to add.";
      const items = keys.map((key) => ({
        text: key === fresh ? `new: ${key}` : key,
        choose: adding([...path, key]),
      }));
      return reason === undefined ? (
        <Menu icon={Plus} label={name} items={items} />
      ) : (
        <Refused label={name} reason={reason} />
      );
    }
    at = [...path, fresh];
  }
  const reason = reasonOf(firstAt(context, at));
  if (reason !== undefined && path.join() === "animations")
    return <IconButton icon={Plus} label={name} onClick={commands.chooseFiles} />;
  return reason === undefined ? (
    <IconButton icon={Plus} label={name} onClick={adding(at)} />
  ) : (
    <Refused label={name} reason={reason} />
  );
}

export function Refused({ label, reason }: { label: string; reason: string }) {
  return <IconButton icon={Plus} label={label} title={reason} aria-disabled />;
}
