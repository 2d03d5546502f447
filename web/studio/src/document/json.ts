// Edits to JSON text that touch only the value concerned, so that comments and layout stay as they were.
import { findNodeAtLocation, parse, parseTree, type Node, type ParseError } from "jsonc-parser";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}
export type Path = (string | number)[];
/** Without a value, it removes what is there. `renameKey` and `moveItem` make those with a third part. */
export type Change = [path: Path, value?: Json, how?: "rename" | "move"];

/** The member keeps its place and its comments. */
export const renameKey = (path: Path, to: string): Change => [path, to, "rename"];
/** The item of a list gets the index `to`, and takes its comments along. */
export const moveItem = (path: Path, to: number): Change => [path, to, "move"];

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

/** An object that takes `length` characters on one line gets a line for each member if that is too long. */
function wrapped(value: Json | undefined, newLine: string, length = inline(value).length): string {
  if (!isObject(value) || length <= longestInline) return inline(value);
  const members = Object.entries(value).map(
    ([key, item]) => `${newLine}  ${JSON.stringify(key)}: ${wrapped(item, `${newLine}  `)}`,
  );
  return `{${members.join(",")}${newLine}}`;
}

const splice = (text: string, from: number, to: number, put = "") =>
  text.slice(0, from) + put + text.slice(to);
const endOf = (node: Node) => node.offset + node.length;
const lineStart = (text: string, offset: number) => text.lastIndexOf("\n", offset - 1) + 1;
const leadOf = (text: string, offset: number) => text.slice(lineStart(text, offset), offset);
const lineBreakOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");
const indentOf = (text: string, offset: number) => /^[ \t]*/.exec(leadOf(text, offset))?.[0] ?? "";
const startsLine = (text: string, node: Node) => leadOf(text, node.offset).trim() === "";

/** Where the comma after a node is, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const gap = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*/y;
  gap.lastIndex = endOf(node);
  gap.test(text);
  return text[gap.lastIndex] === "," ? gap.lastIndex : undefined;
}

/** Where the comments end that close the line from `offset` on; `offset` if anything else follows. */
function pastLineComments(text: string, offset: number): number {
  const comments = /(?:[ \t]*\/\*(?:(?!\*\/).)*\*\/)*(?:[ \t]*\/\/.*)?(?=[ \t]*\r?\n)/y;
  comments.lastIndex = offset;
  return comments.test(text) ? comments.lastIndex : offset;
}

/** The comments in a piece of JSON, in order. */
export const commentsIn = (text: string): string[] =>
  (text.match(/"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g) ?? []).filter((token) => token.startsWith("/"));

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
  const isTall = text.slice(last.offset, endOf(last)).includes("\n");
  if (leader !== last && fits && !isTall) return splice(text, endOf(last), endOf(last), `, ${item}`);

  const column = leadOf(text, (leader ?? siblings[0]).offset).replace(/\S/g, " ");
  const newLine = lineBreakOf(text) + column;
  item = named(wrapped(value, newLine, item.length));
  // A comment at the end of the last line stays with that line.
  const after = comma === undefined ? endOf(last) : comma + 1;
  const at = pastLineComments(text, after);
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

function move(text: string, node: Node, to: number): string {
  const list = node.parent ?? node;
  const items = list.children ?? [];
  let done = pastLineComments(text, list.offset + 1);
  const head = text.slice(0, done);
  // A place keeps its white space and its comma. An item has the comments above it and at the end of its line.
  const places = items.map((item) => {
    const space = /^\s*/.exec(text.slice(done, item.offset))?.[0] ?? "";
    const body = text.slice(done + space.length, endOf(item));
    const after = (commaAfter(text, item) ?? endOf(item) - 1) + 1;
    done = pastLineComments(text, after);
    const endsLine = /^[ \t]*\r?\n/.test(text.slice(done));
    return { space, body, comma: text.slice(endOf(item), after), tail: text.slice(after, done), endsLine };
  });
  const moved = [...places];
  moved.splice(Math.max(0, to), 0, ...moved.splice(items.indexOf(node), 1));
  const written = places.map(({ space, comma, endsLine }, i) => {
    const { body, tail } = moved[i];
    const lineBreak = tail && !endsLine ? lineBreakOf(text) + indentOf(text, node.offset) : "";
    return space + body + comma + tail + lineBreak;
  });
  return head + written.join("") + text.slice(done);
}

/** The changes that make one list or object of another, leaving alone what they share. */
function differences(path: Path, old: Json | undefined, value: Json): Change[] | undefined {
  if (isObject(old) && isObject(value))
    return Object.keys({ ...old, ...value }).map((key) => [[...path, key], value[key]]);
  if (!Array.isArray(old) || !Array.isArray(value)) return undefined;
  const shortest = Math.min(old.length, value.length);
  let sharedEnd = 0;
  while (sharedEnd < shortest && inline(old.at(-1 - sharedEnd)) === inline(value.at(-1 - sharedEnd)))
    ++sharedEnd;
  const paired = shortest - sharedEnd;
  const added = value.slice(paired, value.length - sharedEnd);
  return [
    ...value.slice(0, paired).map((item, i): Change => [[...path, i], item]),
    ...old.slice(paired, old.length - sharedEnd).map((): Change => [[...path, paired]]),
    ...added.flatMap((item, i): Change[] => [
      [[...path, old.length + i], item],
      moveItem([...path, old.length + i], paired + i),
    ]),
  ];
}

/** What to write in place of a value. The comments inside it stay, even if its form changes. */
function rewritten(text: string, node: Node, value: Json): string {
  const written = text.slice(node.offset, endOf(node));
  const old = parse(written, [], lenient) as Json;
  if (inline(old) === inline(value)) return written;
  const comments = commentsIn(written);
  const changes = comments.length > 0 || written.includes("\n") ? differences([], old, value) : undefined;
  // The spaces put it in its own column, to which new lines are aligned.
  if (changes) return applyChanges(leadOf(text, node.offset).replace(/\S/g, " ") + written, changes).trim();
  const newLine = lineBreakOf(text) + indentOf(text, node.offset);
  return comments.map((one) => one + (one.startsWith("//") ? newLine : " ")).join("") + inline(value);
}

/** A change that adds, removes, renames or moves. */
function reshape(text: string, root: Node, [path, value, how]: Change): string {
  const key = path.at(-1);
  if (key === undefined) return text;
  const node = findNodeAtLocation(root, path);
  const property = node?.parent?.type === "property" ? node.parent : undefined;
  const name = property?.children?.[0];
  if (how === "rename") return name ? splice(text, name.offset, endOf(name), inline(value)) : text;
  if (how === "move") return node && !property ? move(text, node, Number(value)) : text;
  if (value === undefined) return node ? remove(text, property ?? node) : text;
  const isItem = typeof key === "number";
  const parent = findNodeAtLocation(root, path.slice(0, -1));
  if (parent?.type === (isItem ? "array" : "object")) return insert(text, parent, key, value);
  return applyChanges(text, [[path.slice(0, -1), isItem ? [value] : { [key]: value }]]);
}

/** Makes whatever objects and lists a path lacks. An index past the end of a list appends. */
export function applyChanges(text: string, changes: Change[]): string {
  let root: Node | undefined;
  // Values that lie apart are replaced together, since parsing a large graph for each would be slow.
  let waiting: { node: Node; put: string }[] = [];
  const flush = () => {
    for (const { node, put } of waiting.sort((a, b) => b.node.offset - a.node.offset))
      text = splice(text, node.offset, endOf(node), put);
    if (waiting.length > 0) [root, waiting] = [undefined, []];
  };
  const find = (path: Path) => {
    root ??= parseTree(text, [], lenient);
    return root && path.length > 0 ? findNodeAtLocation(root, path) : undefined;
  };
  for (const change of changes) {
    const [path, value, how] = change;
    const replaces = value !== undefined && !how;
    const found = find(path);
    const isApart = ({ node }: { node: Node }) =>
      found && (endOf(node) <= found.offset || endOf(found) <= node.offset);
    if (!replaces || !waiting.every(isApart)) flush();
    const node = find(path);
    if (node && replaces) waiting.push({ node, put: rewritten(text, node, value) });
    else if (root) [text, root] = [reshape(text, root, change), undefined];
  }
  flush();
  return text;
}

/** The first and last line of a value, from 1. */
export function linesOf(text: string, path: Path): [number, number] | undefined {
  const root = parseTree(text, [], lenient);
  const node = root && findNodeAtLocation(root, path);
  const lineAt = (offset: number) => text.slice(0, offset).split("\n").length;
  return node && [lineAt(node.offset), lineAt(endOf(node))];
}
