import type { LucideIcon } from "lucide-react";

export interface Item {
  text: string;
  /** Shown after the text. */
  note?: string;
  /** Why it cannot be chosen. */
  reason?: string;
  group?: string;
  choose: () => void;
}

interface Props {
  label: string;
  items: Item[];
  icon: LucideIcon;
  /** Without it, only the icon shows. */
  text?: string;
}

/** A button that opens the browser's own list. */
export function Menu({ label, items, icon: Icon, text }: Props) {
  const optionsOf = (group?: string) =>
    items.map(
      (item, index) =>
        item.group === group && (
          <option key={index} value={index} disabled={item.reason !== undefined}>
            {[item.text, item.reason ?? item.note].filter(Boolean).join(" — ")}
          </option>
        ),
    );
  return (
    <span className={text === undefined ? "menu-button bare" : "menu-button"} title={label}>
      <Icon />
      {text}
      <select
        aria-label={label}
        value=""
        disabled={items.length === 0}
        onChange={({ target }) => {
          const item = items[Number(target.value)];
          if (!target.matches(".tabbed *")) target.blur();
          item.choose();
        }}
      >
        <option value="" hidden />
        {[...new Set(items.map(({ group }) => group))].map((group) =>
          group === undefined ? (
            optionsOf()
          ) : (
            <optgroup key={group} label={group}>
              {optionsOf(group)}
            </optgroup>
          ),
        )}
      </select>
    </span>
  );
}
