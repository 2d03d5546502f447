// Edits to JSON text that touch only the value concerned, so that comments and layout stay as they were.
import { findNodeAtLocation, parse, parseTree, type Node, type ParseError } from "jsonc-parser";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}
export type Path = (string | number)[];
/** Without a value, it removes what is there. */
export type Change = [path: Path, value?: Json];

const lenient = { allowTrailingComma: true };
const longestInline = 80;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
export const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const textOf = (value: Json | undefined): string => (typeof value === "string" ? value : "");

export const valueAt = (root: Json | undefined, path: Path): Json | undefined =>
  path.reduce((value, key) => (typeof key === "number" ? listOf(value)[key] : objectOf(value)[key]), root);

/** Nothing if the text is not a well-formed object. */
export function parseObject(text: string): JsonObject | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, lenient);
  return errors.length === 0 && isObject(value) ? value : undefined;
}

const member = (key: string, value?: Json) => `${JSON.stringify(key)}: ${inline(value)}`;
const membersOf = (value: JsonObject) => Object.entries(value).map(([key, item]) => member(key, item));

/** On one line, spaced as people write graphs. */
export function inline(value?: Json): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  return Object.keys(value).length === 0 ? "{}" : `{ ${membersOf(value).join(", ")} }`;
}

const splice = (text: string, from: number, to: number, put = "") =>
  text.slice(0, from) + put + text.slice(to);
const endOf = (node: Node) => node.offset + node.length;
const lineStart = (text: string, offset: number) => text.lastIndexOf("\n", offset - 1) + 1;
const leadOf = (text: string, offset: number) => text.slice(lineStart(text, offset), offset);
const startsLine = (text: string, node: Node) => leadOf(text, node.offset).trim() === "";

/** Where the comma after a node is, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const gap = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*/y;
  gap.lastIndex = endOf(node);
  gap.test(text);
  return text[gap.lastIndex] === "," ? gap.lastIndex : undefined;
}

function insert(text: string, parent: Node, key: string | number, value: Json): string {
  const named = (written: string) =>
    typeof key === "string" ? `${JSON.stringify(key)}: ${written}` : written;
  const siblings = parent.children ?? [];
  const last = siblings.at(-1);
  let item = named(inline(value));
  if (!last)
    return splice(text, parent.offset + 1, parent.offset + 1, parent.type === "object" ? ` ${item} ` : item);

  const comma = commaAfter(text, last);
  const leader = siblings.findLast((sibling) => startsLine(text, sibling));
  const fits = leadOf(text, endOf(last)).length + item.length < 110;
  if (leader !== last && fits) return splice(text, endOf(last), endOf(last), `, ${item}`);

  const column = leadOf(text, (leader ?? siblings[0]).offset).replace(/\S/g, " ");
  const newLine = (text.includes("\r\n") ? "\r\n" : "\n") + column;
  if (isObject(value) && item.length > longestInline)
    item = named(`{${newLine}  ${membersOf(value).join(`,${newLine}  `)}${newLine}}`);
  // A comment at the end of the last line stays with that line.
  const after = comma === undefined ? endOf(last) : comma + 1;
  const at = after + (/^[ \t]*\/\/.*/.exec(text.slice(after))?.[0].length ?? 0);
  if (comma !== undefined) return splice(text, at, at, `${newLine}${item},`);
  return splice(splice(text, at, at, newLine + item), after, after, ",");
}

function remove(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1] as Node | undefined;
  const own = commaAfter(text, node);
  let [from, to] = [node.offset, endOf(node)];
  if (own !== undefined) text = splice(text, own, own + 1);
  const rest = /^[ \t]*(\r?\n)?/.exec(text.slice(to))?.[0] ?? "";
  const endsLine = rest.endsWith("\n");
  if (startsLine(text, node) && endsLine) [from, to] = [lineStart(text, from), to + rest.length];
  else if (own !== undefined && !endsLine) to += rest.length;
  else from -= /[ \t]*$/.exec(leadOf(text, from))?.[0].length ?? 0;
  const before = own === undefined && previous ? commaAfter(text, previous) : undefined;
  if (before === undefined) return splice(text, from, to);
  return text.slice(before + 1, from).trim() === "" && !endsLine
    ? splice(text, before, to)
    : splice(splice(text, from, to), before, before + 1);
}

function apply(text: string, [path, value]: Change): string {
  const root = parseTree(text, [], lenient);
  const key = path.at(-1);
  if (!root || key === undefined) return text;
  const node = findNodeAtLocation(root, path);
  if (value === undefined)
    return node ? remove(text, node.parent?.type === "property" ? node.parent : node) : text;
  if (node) return splice(text, node.offset, endOf(node), inline(value));
  const isItem = typeof key === "number";
  const parent = findNodeAtLocation(root, path.slice(0, -1));
  if (parent?.type === (isItem ? "array" : "object")) return insert(text, parent, key, value);
  return apply(text, [path.slice(0, -1), isItem ? [value] : { [key]: value }]);
}

/** Makes whatever objects and lists a path lacks. An index past the end of a list appends. */
export const applyChanges = (text: string, changes: Change[]): string => changes.reduce(apply, text);

/** The first and last line of a value, from 1. */
export function linesOf(text: string, path: Path): [number, number] | undefined {
  const root = parseTree(text, [], lenient);
  const node = root && findNodeAtLocation(root, path);
  const lineAt = (offset: number) => text.slice(0, offset).split("\n").length;
  return node && [lineAt(node.offset), lineAt(endOf(node))];
}
