// The small pieces that all panels are made of.
import type { LucideIcon } from "lucide-react";
import { use, useEffect, useRef, useState, type ComponentProps, type ReactNode } from "react";
import { EditsFile, setTyping } from "../project/typing";
import { clamp } from "./drag";

export const shortNumber = (value: number, decimals = 2): string => String(Number(value.toFixed(decimals)));

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: { icon: LucideIcon; label: string } & ComponentProps<"button">) {
  return (
    <button className="icon" title={label} aria-label={label} {...rest}>
      <Icon />
    </button>
  );
}

export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="section" aria-label={title}>
      <h2>
        <span>{title}</span>
        {action}
      </h2>
      {children}
    </section>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, text: string])[];
  onChange: (value: Value) => void;
}

export function Tabs<Value extends string | number>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <div className="tabs" role="tablist" aria-label={label}>
      {options.map(([option, text]) => (
        <button
          key={option}
          role="tab"
          aria-selected={option === value}
          onClick={() => {
            onChange(option);
          }}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

interface SelectProps {
  label: string;
  /** It is shown even if it is not among the options. */
  value: string;
  options: readonly string[];
  /** What to show while the value is empty. */
  placeholder?: string;
  className?: string;
  onChange: (value: string) => void;
}

export function Select({ label, value, options, placeholder, className, onChange }: SelectProps) {
  return (
    <select
      aria-label={label}
      className={className}
      data-unset={value === ""}
      value={value}
      onChange={({ target }) => {
        onChange(target.value);
        // The keys go back to driving the character, unless the user is finding their way with them.
        if (!target.matches(".tabbed *")) target.blur();
      }}
    >
      {!options.includes(value) && (
        <option value={value} hidden>
          {value || placeholder}
        </option>
      )}
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}

interface TextProps extends Pick<ComponentProps<"input">, "placeholder" | "className" | "title"> {
  label: string;
  value: string;
  /** Of the up and down keys. By default it suits the number that they start from. */
  step?: number;
  /** What those keys stay between. */
  within?: readonly [number, number];
  onCommit: (text: string) => void;
}

export const isNumeric = (text: string): boolean => text.trim() !== "" && Number.isFinite(Number(text));

/** About a tenth of the number, and a power of ten. */
export const stepOf = (value: number): number =>
  value === 0 ? 0.01 : 10 ** (Math.floor(Math.log10(Math.abs(value))) - 1);

/** Commits on Enter and on leaving; Escape gives up. The up and down keys nudge a number. */
export function TextInput({
  label,
  value,
  step,
  within = [-Infinity, Infinity],
  onCommit,
  ...rest
}: TextProps) {
  // A run of presses keeps its step, whatever numbers it passes.
  const nudge = useRef<number>(undefined);
  const [draft, showDraft] = useState<string>();
  // Enter and Escape leave the field, whose blur comes before the next render.
  const typed = useRef<string>(undefined);
  const field = useRef<HTMLInputElement>(null);
  const editsFile = use(EditsFile);
  const setDraft = (text: string | undefined) => {
    if (editsFile && text !== typed.current) setTyping(text !== undefined && text !== value);
    showDraft((typed.current = text));
  };
  const hasDraft = draft !== undefined;
  useEffect(() => {
    if (!hasDraft) return;
    // The stage and the canvas take no focus, and a click on them may remove this field.
    const leave = ({ target }: Event) => {
      if (target !== field.current) field.current?.blur();
    };
    addEventListener("pointerdown", leave, true);
    return () => {
      removeEventListener("pointerdown", leave, true);
      if (editsFile && typed.current !== undefined) setTyping(false);
    };
  }, [hasDraft, editsFile]);
  const commit = (text = typed.current) => {
    setDraft(undefined);
    if (text !== undefined && text !== value) onCommit(text);
  };
  return (
    <input
      type="text"
      ref={field}
      aria-label={label}
      spellCheck={false}
      value={draft ?? value}
      {...rest}
      onChange={({ target }) => {
        setDraft(target.value);
      }}
      onBlur={() => {
        nudge.current = undefined;
        commit();
      }}
      onKeyDown={(event) => {
        const { key } = event;
        // Until it is committed, the field's own undo is the one that is meant.
        if (draft !== undefined && /^[zy]$/i.test(key)) event.stopPropagation();
        const shown = draft ?? value;
        const sign = Number(key === "ArrowUp") - Number(key === "ArrowDown");
        if (sign === 0) nudge.current = undefined;
        else if (isNumeric(shown)) {
          event.preventDefault();
          nudge.current ??= step ?? stepOf(Number(shown));
          commit(shortNumber(clamp(Number(shown) + sign * nudge.current, ...within), 6));
        }
        if (event.nativeEvent.isComposing || (key !== "Enter" && key !== "Escape")) return;
        if (key === "Escape") setDraft(undefined);
        // The keys go back to driving the character.
        event.currentTarget.blur();
      }}
    />
  );
}

interface SliderProps {
  label: string;
  value: number;
  range: readonly [number, number];
  onChange: (value: number) => void;
}

/** With a field beside it, which also takes numbers outside the range. */
export function Slider({ label, value, range: [low, high], onChange }: SliderProps) {
  return (
    <div className="slider">
      <input
        type="range"
        aria-label={label}
        min={low}
        max={high}
        step={stepOf(high - low) / 10}
        value={value}
        onChange={({ target, nativeEvent }) => {
          // A "change" follows each "input", by when the slider may be back at the value that it had.
          if (nativeEvent.type === "input") onChange(target.valueAsNumber);
        }}
      />
      <TextInput
        label={`${label} value`}
        value={shortNumber(value, Math.abs(value) < 10 ? 3 : 2)}
        step={stepOf(high - low) / 10}
        onCommit={(text) => {
          if (isNumeric(text)) onChange(Number(text));
        }}
      />
    </div>
  );
}

export function Switch({
  label,
  on,
  onChange,
}: {
  label: string;
  on: boolean;
  onChange: (on: boolean) => void;
}) {
  return (
    <input
      type="checkbox"
      role="switch"
      aria-label={label}
      checked={on}
      onChange={() => {
        onChange(!on);
      }}
    />
  );
}

export function Row({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="row">
      <span className="name" title={label}>
        {label}
      </span>
      {children}
    </div>
  );
}
