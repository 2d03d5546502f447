// What each type of node starts with, where the schema alone would not make it load or do anything.
import { slotsOf } from "./choices.js";
import { ancestorsOf, factsOf, rounded, unusedName, wordFor } from "./context.js";
import { refuse, type Draft, type Rule } from "./draft.js";
import type { JsonObject } from "./json.js";
import { UNWIRED } from "./wiring.js";

export const placedFoot = (draft: Draft, bone: string): JsonObject => ({
  bone,
  height: draft.parameter(`${wordFor(bone)}_ground`, { number: 0, quantity: "length" }),
});

export function effector(draft: Draft): JsonObject {
  const taken = draft.taken("bone");
  const bone = draft.parts(...draft.limbEnds(), "head", "hips").find((name) => !taken.includes(name));
  return bone === undefined
    ? refuse("Every hand and foot has one.")
    : { bone, target: draft.targetFor(bone) };
}

/** A bone and another that it can follow without a loop. */
export function follower(draft: Draft): JsonObject {
  const bone = draft.bone([...draft.limbEnds(), "head"], 1);
  return { bone, source: ancestorsOf(draft.graph, bone)[0] };
}

function reaching(draft: Draft, depth: number) {
  const bone = draft.bone([...draft.limbEnds(), "leftLowerArm", "leftLowerLeg", "head"], depth);
  return { bone, target: draft.targetFor(bone) };
}

function withLegs(draft: Draft, settings: JsonObject) {
  draft.ankles();
  return settings;
}

const velocity = (draft: Draft) => draft.shared("velocity", { vector: [0, 0, 0], quantity: "length" });

export const firstNodes: Record<string, Rule<JsonObject>> = {
  aim_offset: (draft) => ({ x: draft.shared("aim_yaw", 0), samples: [{ clip: draft.clip(), at: 0 }] }),
  blend: (draft) => ({ weight: draft.parameter("blend", 0) }),
  blend_space(draft) {
    const clip =
      draft.context.clip ??
      draft.graph.clips.find(({ name }) => /idle|stand/i.test(name))?.name ??
      draft.clip();
    return { x: draft.speed(), samples: [{ clip, at: rounded(factsOf(draft.graph, clip)?.speed ?? 0, 1) }] };
  },
  blink(draft) {
    const curves = draft.graph.curves.filter((name) => /blink|eyes?_?clos/i.test(name));
    return curves.length > 0 ? {} : refuse("The model has no morph or expression that shuts the eyes.");
  },
  body_ik: (draft) => withLegs(draft, { effectors: [effector(draft)] }),
  chain_ik(draft) {
    const settings = reaching(draft, 1);
    const above = ancestorsOf(draft.graph, settings.bone);
    return { root: above.at(2) ?? above.at(-1), ...settings };
  },
  copy_bone: (draft) => ({ ...follower(draft), translation: false }),
  distance_match: (draft) => ({
    move: "start",
    clips: [draft.movingClip("travel", /start/i)],
    speed: draft.speed(),
  }),
  foot_lock: (draft) => withLegs(draft, {}),
  foot_placement: (draft) => ({
    space: "world",
    smoothing: 0.1,
    feet: draft.hangingAnkles().map((bone) => placedFoot(draft, bone)),
  }),
  gaze(draft) {
    const head = draft.parts("head").at(0) ?? refuse("The skeleton has no head.");
    return { target: draft.pointAhead(head) };
  },
  input: () => ({ name: "pose" }),
  linked: (draft) => ({ graph: draft.graphFile("linked"), inputs: { pose: draft.context.node ?? UNWIRED } }),
  look_at(draft) {
    const bone = draft.bone();
    return { bone, target: draft.pointAhead(bone) };
  },
  motion_matching(draft) {
    const longest = draft.graph.clips.toSorted((a, b) => b.duration - a.duration).at(0);
    if (!longest || longest.duration < 0.5) refuse("It needs a clip of half a second or more.");
    return withLegs(draft, { clips: [longest.name], velocity: velocity(draft) });
  },
  orientation_warp: (draft) => withLegs(draft, { velocity: velocity(draft) }),
  pose_driver: (draft) => ({ bone: draft.bone(["leftUpperArm", "head"], 1) }),
  select: (draft) => ({ by: draft.parameter("choice", 0) }),
  slot: (draft) => ({ slot: unusedName("action", slotsOf(draft.context)) }),
  state_machine({ context: { node = UNWIRED } }) {
    const initial = node === UNWIRED ? "start" : node;
    return { initial, states: { [initial]: node } };
  },
  stride_warp: (draft) => withLegs(draft, { speed: draft.speed() }),
  two_bone_ik: (draft) => reaching(draft, 2),
};
