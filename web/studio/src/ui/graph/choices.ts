// What the palette offers, and the settings that each choice starts with.
import { clipsOf } from "../../document/choices";
import { firstAt, firstNode } from "../../document/defaults";
import type { Started } from "../../document/draft";
import { objectOf, type JsonObject } from "../../document/json";
import { nodeSchemas } from "../../document/schema";
import { portsOf, UNWIRED, type Port } from "../../document/wiring";
import { useStudio, type Studio } from "../../store";
import { contextOf } from "../names";

/** A new node, and what else it needs in the graph. */
export interface Start extends Started<JsonObject> {
  name: string;
}

export interface Choice {
  name: string;
  group: string;
  about: string;
  /** Of the node that it adds. */
  type?: string;
  start?: Start;
  /** In place of adding a node. */
  run?: () => void;
  /** Why it cannot be chosen. */
  reason?: string;
}

const groups: Record<string, string[]> = {
  Play: ["clip", "blend_space", "random", "clip_at", "motion_matching", "distance_match", "rest"],
  "Blend and choose": [
    "state_machine",
    "select",
    "blend",
    "multi_blend",
    "layered_blend",
    "additive",
    "aim_offset",
    "slot",
    "inertial",
  ],
  "IK and bones": [
    "two_bone_ik",
    "chain_ik",
    "body_ik",
    "look_at",
    "modify_bone",
    "copy_bone",
    "constraints",
    "pose_driver",
    "mirror",
  ],
  Locomotion: ["foot_placement", "foot_lock", "stride_warp", "orientation_warp", "turn_in_place"],
  Physics: ["dynamics", "ragdoll"],
  "Face and curves": ["blink", "gaze", "set_curves"],
  Graphs: ["linked", "input"],
};

/** The node is named after the clip, as "Armature|Run Fast" gives "run_fast". */
export function clipStart(clip: string): Start {
  const words = clip.replace(/.*\||\/mixamo\.com$/g, "").match(/[\p{L}\p{N}]+/gu);
  return { name: words?.join("_").toLowerCase() ?? "clip", value: { type: "clip", clip }, changes: [] };
}

function startOf(state: Studio, type: string): Pick<Choice, "start" | "reason"> {
  const first = firstNode(type, { ...contextOf(state), node: UNWIRED });
  return "reason" in first ? first : { start: { name: type, ...first } };
}

export function choicesOf(state: Studio, needsInput: boolean): Choice[] {
  const listed = Object.values(groups).flat();
  const others = [...nodeSchemas.keys()].filter((type) => !listed.includes(type));
  const nodes = Object.entries({ ...groups, Other: others }).flatMap(([group, types]) =>
    types
      .filter((type) => !needsInput || portsOf({ nodes: { type: { type } } }, "type").length > 0)
      .map((type): Choice => {
        // The first sentence, without the manual's markup.
        const [about] = (nodeSchemas.get(type)?.description ?? "").replaceAll("`", "").split(/(?<=\.) /);
        return { name: type, group, type, about, ...startOf(state, type) };
      }),
  );
  const clips = (needsInput ? [] : clipsOf(contextOf(state))).map((name): Choice => ({
    name,
    group: "Clips",
    type: "clip",
    about: `Plays ${name}.`,
    start: clipStart(name),
  }));
  // Clips come after the nodes that play them, unless there are so many that they would bury the rest.
  return nodes.toSpliced(clips.length > 24 ? nodes.length : groups.Play.length, 0, ...clips);
}

/** Names that start with the query come first, then those that have its words, then descriptions that do. */
export function search(choices: Choice[], query: string): Choice[] {
  const plain = (text: string) => text.toLowerCase().replaceAll("_", " ");
  const wanted = plain(query).trim();
  if (wanted === "") return choices;
  const has = (text: string) => wanted.split(/ +/).every((word) => plain(text).includes(word));
  const rankOf = ({ name, group, about }: Choice) =>
    [
      plain(name) === wanted,
      plain(name).startsWith(wanted),
      has(name),
      has(`${name} ${group} ${about}`),
    ].indexOf(true);
  return choices.filter((choice) => rankOf(choice) >= 0).sort((a, b) => rankOf(a) - rankOf(b));
}

/** The settings of the entry that linking a spare port makes. */
export function entryFor(json: JsonObject, { path, spare }: Port): JsonObject {
  const first = spare?.properties && firstAt({ ...contextOf(useStudio.getState()), json }, [...path, 0]);
  return first && "value" in first ? objectOf(first.value) : {};
}
