// What the panels show. The project and the player write to it; nothing here reaches back to them.
import type { Graph, NodeTrace, ParameterValue } from "lissom";
import type { Problem } from "lissom/authoring";
import { create } from "zustand";
import type { JsonObject, Path } from "./document/json";
import type { LimitKind } from "./document/recipes";
import type { Settings } from "./play/recording";
import type { Kept } from "./play/shelf";
import type { Overlay } from "./stage/layers";

/** It is also the path of its settings. */
export type Asset = [kind: "clips" | "montages", name: string];

export interface Limit {
  kind: LimitKind;
  index: number;
}

/** A step from a graph into one that it links. */
export interface Link {
  /** The `linked` node, or "post_process". */
  link: string;
  name: string;
  path: string;
}

/** A graph that the shown one links. */
export interface Linked extends Omit<Link, "path"> {
  /** Its file, and those that it links in turn. */
  paths: string[];
  /** The names of its `input` nodes. */
  inputs: string[];
  /** The parameters that those files read and do not declare. */
  borrowed: string[];
}

/** Something that has happened to the files, with what could be done next. */
export interface Offer {
  text: string;
  choices: (readonly [label: string, choose: () => void])[];
}

export interface Studio {
  /** The graph file's name, once one is open. */
  name?: string;
  isPack: boolean;
  /** The way from the main graph to the one that `path`, `text` and `json` are of. */
  trail: Link[];
  /** What goes before the names of that graph's nodes in the running one: "" or "LINK/". */
  prefix: string;
  linked: Linked[];
  /** The kinds of node that only the schema named by the graph has. */
  customTypes: string[];
  path: string;
  text: string;
  /** The text, as it last was well-formed. */
  json: JsonObject;
  mainJson: JsonObject;
  isWellFormed: boolean;
  isSaved: boolean;
  /** A field has text that is not in the graph yet. */
  isTyping: boolean;
  canUndo: boolean;
  canRedo: boolean;
  /** The path of a graph that has changed on disk while it had unsaved edits. */
  conflict?: string;
  /** The path of a graph that has been deleted on disk. */
  gone?: string;
  /** Why a graph cannot be saved as it is. */
  obstacle?: string;
  /** The models, clip files and graphs at hand, as the shown graph would name them. */
  files: string[];
  /** The paths that the graph or its model names, and that are not there. */
  missing: string[];
  /** What is wrong with the files, and those remarks that have been dismissed. */
  notes: string[];
  readNotes: string[];
  offer?: Offer;
  /** The last one that loaded. */
  graph?: Graph;
  diagnostics: Problem[];
  /** About how tall the character is, in metres. */
  size: number;
  /** An edit has still to be loaded. */
  isLoading: boolean;
  /** What is being opened. */
  opening?: string;
  /** A failure that is not the graph's own. */
  failure?: string;

  node?: string;
  /** The clip or montage that is edited, in place of a node. */
  asset?: Asset;
  /** What is selected in an editor, such as a transition or an event. */
  part?: Path;
  layer: number;
  limit?: Limit;
  bone?: number;
  overlays: Partial<Record<Overlay, boolean>>;
  /** The camera is on the face. */
  isCloseUp: boolean;
  dock: "graph" | "editor" | "text";
  /** The dock has the stage's room too. */
  isMaximised: boolean;
  /** A line of the text to bring into view. */
  line?: number;

  playing: boolean;
  fps: number;
  /** Without it the character moves on the spot. */
  travels: boolean;
  hasGamepad: boolean;
  /** Recordings that were cut short or replaced, and those that bringing one back has replaced. */
  earlierTakes: Kept[];
  laterTakes: Kept[];
  /** The clip that is shown alone, in place of the graph. */
  preview?: string;
  /** 0 outside the crowd view. */
  crowdSize: number;
  drawCrowd: boolean;
}

export const useStudio = create<Studio>(() => ({
  isPack: false,
  trail: [],
  linked: [],
  customTypes: [],
  prefix: "",
  path: "",
  text: "",
  json: {},
  mainJson: {},
  isWellFormed: true,
  isSaved: true,
  canUndo: false,
  canRedo: false,
  isTyping: false,
  files: [],
  missing: [],
  notes: [],
  readNotes: [],
  isLoading: false,
  diagnostics: [],
  size: 1,
  layer: 0,
  overlays: { skeleton: false, mask: true, dynamics: false },
  isCloseUp: false,
  dock: "graph",
  isMaximised: false,
  playing: !matchMedia("(prefers-reduced-motion: reduce)").matches,
  fps: 60,
  travels: true,
  hasGamepad: false,
  earlierTakes: [],
  laterTakes: [],
  crowdSize: 0,
  drawCrowd: true,
}));

/** The frame on the stage. It is apart from the rest because it changes many times a second. */
export interface Live {
  frame: number;
  lastFrame: number;
  hash: string;
  parameters: Map<string, ParameterValue>;
  settings: Settings;
  /** Those that play, each with its time. */
  montages: Map<string, number>;
  /** A value for each of the graph's. */
  curves: Float32Array;
  traces: Map<string, NodeTrace>;
  /** How much of a long recording has been played again, while that is under way. */
  replayed?: number;
  /** How far the previewed clip is, from 0 to 1. */
  previewed: number;
  crowd?: { milliseconds: number; bytes: number };
}

export const useLive = create<Live>(() => ({
  frame: 0,
  lastFrame: 0,
  hash: "",
  parameters: new Map(),
  settings: {},
  montages: new Map(),
  curves: new Float32Array(),
  traces: new Map(),
  previewed: 0,
}));

export function selectNode(node: string | undefined, limit?: Limit): void {
  useStudio.setState({ node, limit, layer: 0, asset: undefined, part: undefined });
}

export function openAsset(asset: Asset): void {
  selectNode(undefined);
  useStudio.setState({ asset, dock: "editor" });
}

export const messageOf = (failure: unknown): string =>
  failure instanceof Error ? failure.message : String(failure);

export function showFailure(failure: unknown): void {
  useStudio.setState({ failure: messageOf(failure) });
}
