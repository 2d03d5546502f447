// First values of settings by place (see places.ts), where the schema alone would not give a valid one.
import { bonesOf, keysAt, namesAt } from "./choices.js";
import { ancestorsOf, anatomyOf, factsOf, rounded, unusedName, wordFor } from "./context.js";
import { refuse, type Draft, type Rule } from "./draft.js";
import { effector, follower, placedFoot } from "./first-nodes.js";
import { listOf, objectOf, textOf, valueAt, type Json, type JsonObject } from "./json.js";
import { UNWIRED } from "./wiring.js";

const numbers = (values: (Json | undefined)[]) => values.filter((value) => typeof value === "number");

/** Without a condition, a transition would be taken at once. */
export function firstTransition(draft: Draft, from: string, to: string): JsonObject {
  const waitsForClip = from !== "*" && objectOf(draft.owner.states)[from] !== null;
  return {
    from,
    to,
    when: waitsForClip ? "state.remaining < 0.2" : draft.parameter(`to_${wordFor(to)}`, "trigger"),
  };
}

function transition(draft: Draft) {
  const states = Object.keys(objectOf(draft.owner.states));
  const reached = [draft.owner.initial, ...draft.taken("to")];
  const to = states.find((name) => !reached.includes(name)) ?? states[0];
  return firstTransition(draft, states.find((name) => name !== to) ?? to, to);
}

/** At the clip's own speed where the axis is one, and otherwise beyond the others. */
export function firstSample(draft: Draft, clip = draft.clip()): JsonObject {
  const xs = numbers(draft.taken("at").map((at) => [at].flat()[0]));
  const speed = rounded(factsOf(draft.graph, clip)?.speed ?? 0, 1);
  const isFree = textOf(draft.owner.x).includes("speed") && !xs.includes(speed);
  const step =
    (Math.max(...xs) - Math.min(...xs)) / (xs.length - 1) || (draft.owner.type === "aim_offset" ? 45 : 1);
  const x = isFree ? speed : xs.length === 0 ? 0 : rounded(Math.max(...xs) + step, 1);
  return { clip, at: draft.owner.y === undefined ? x : [x, 0] };
}

/** In the longest stretch that has none. */
function gapAmong(spans: [number, number][], duration: number): [number, number] {
  let [reached, best]: [number, [number, number]] = [0, [0, 0]];
  for (const [at, until] of [...spans.sort(([a], [b]) => a - b), [duration, duration]]) {
    if (at - reached > best[1] - best[0]) best = [reached, at];
    reached = Math.max(reached, until);
  }
  return best[1] - best[0] > 0.04 ? best : refuse("There is no room for another.");
}

function section(draft: Draft) {
  const starts = numbers(draft.taken("at"));
  if (starts.length === 0) return { name: "start", at: 0 };
  const [last, end] = [Math.max(...starts), draft.duration];
  if (end - last < 0.04) refuse("There is no room after the last section.");
  return { name: unusedName("section", draft.taken("name").map(textOf)), at: rounded((last + end) / 2, 2) };
}

function warp(draft: Draft) {
  if (draft.owner.additive) refuse("An additive montage has no root motion to warp.");
  const { duration } = draft;
  const spans = draft.siblings
    .map(objectOf)
    .map(({ at = 0, until = duration }): [number, number] => [Number(at), Number(until)]);
  const [from, to] = gapAmong(spans, duration);
  const { x, z } = draft.graph.skeleton.forward;
  const target = draft.parameter(
    "warp_target",
    [x, 0, z].map((part) => rounded(part * draft.length(0.6), 2)),
  );
  return { at: rounded(from + 0.25 * (to - from)), until: rounded(from + 0.75 * (to - from)), target };
}

/** A free end of the skeleton: the picked bone, or one that is named as if it swung. */
function chain(draft: Draft) {
  const { graph } = draft;
  const roots = draft.taken("bone");
  const isFree = (bone: string) =>
    ![bone, ...ancestorsOf(graph, bone)].some((name) => roots.includes(name)) &&
    !roots.some((root) => ancestorsOf(graph, root).includes(bone));
  const all = bonesOf(draft.context);
  const liked = [
    draft.context.bone ?? [],
    all.filter((name) => /tail|hair|cape|skirt|\bear/i.test(name)),
    draft.parts("head", ...draft.limbEnds()),
  ];
  const bone = [...liked.flat(), ...all.toReversed()].find(
    (name) => isFree(name) && ancestorsOf(graph, name).length > 0,
  );
  return bone === undefined
    ? refuse("No bone is left to swing.")
    : { bone, branch: true, preset: /tail|cape/i.exec(bone)?.[0].toLowerCase() ?? "hair" };
}

function link(draft: Draft) {
  const bones = listOf(draft.owner.chains).map((one) => textOf(objectOf(one).bone));
  return bones.length > 1 ? { bones: bones.slice(0, 2) } : refuse("A link joins two chains or more.");
}

function unlisted(draft: Draft, kind: string, reason: string) {
  const names = namesAt(draft.context, draft.path, kind)?.names ?? [];
  return names.find((name) => !draft.siblings.includes(name)) ?? refuse(reason);
}

function twin(draft: Draft) {
  const { graph, path, context } = draft;
  const bones = bonesOf(context);
  const opposite = bones[anatomyOf(graph).twins[bones.indexOf(String(path.at(-1)))]];
  return keysAt(context, path.slice(0, -1), "bone")?.names.includes(opposite)
    ? opposite
    : String(path.at(-1));
}

function limb(draft: Draft) {
  const taken = draft.taken("bone");
  const bone =
    draft.parts(...draft.limbEnds()).find((name) => !taken.includes(name)) ?? refuse("Every limb is listed.");
  return { bone, planted: draft.ankles().includes(bone) };
}

const bodiesOf = (draft: Draft) =>
  draft.parts("leftUpperLeg", "rightUpperLeg", "leftUpperArm", "rightUpperArm", "hips");
const needsFile: Rule = () => refuse("Drop the file on the page.");
const frame: Rule = (draft) => ({ clip: draft.clip([]) });
const additiveBase = ({ owner }: Draft, base: Json) =>
  owner.warps ? refuse("It is for an additive montage, which has no warps.") : base;
const sameAgain: Rule = (draft) => draft.siblings.at(-1) ?? (draft.path.at(-2) === "vectors" ? [0, 0, 0] : 0);
const centre: Rule = (draft) => draft.context.bone ?? draft.bone(["head", "chest", "hips"], 0, []);

export const firstSettings: Record<string, Rule> = {
  ".animations.*": needsFile,
  ".animations.*.map.*": () => null,
  ".animations.*.map.*:name": () => refuse("Bones of another file are named in the text."),
  ".animations.*.curves.*": () => refuse("Curves of another file are named in the text."),
  ".clip_sets.*": needsFile,
  ".only_clips"(draft) {
    return draft.graph.clips.length > 0 ? draft.graph.clips.map(({ name }) => name) : draft.clip();
  },
  ".only_clips.*": (draft) => unlisted(draft, "clip", "Every clip is listed."),
  ".lods.*.*": (draft) => draft.bone([], 2, listOf(draft.context.json.lods).flat()),
  ".post_process": (draft) => draft.graphFile("post_process"),
  ".slot_groups.*.*": (draft) => draft.slot(Object.values(objectOf(draft.context.json.slot_groups)).flat()),
  ".parameters.*.numbers.*": sameAgain,
  ".parameters.*.vectors.*": sameAgain,
  ".clips.*.range": (draft) => [0, rounded(draft.duration)],
  ".clips.*.find_loop": (draft) =>
    draft.duration > 0.5 ? true : refuse("The clip is too short to hold a loop."),
  ".clips.*.find_loop:numbers": (draft) =>
    draft.duration > 0.5 ? [0.4, 4] : refuse("The clip is too short to hold a loop."),
  ".clips.*.markers": (draft) =>
    factsOf(draft.graph, draft.path[1])?.contacts.some(({ spans }) => spans.length > 1 || spans[0]?.[0] > 0)
      ? "auto"
      : { left: [0] },
  ".clips.*.markers.*.*"(draft) {
    const times = numbers(Object.values(objectOf(draft.owner.markers)).flat());
    if (times.length === 0) return 0;
    const [from, to] = gapAmong(
      times.map((time) => [time, time]),
      draft.duration,
    );
    return rounded((from + to) / 2);
  },
  "events.*": (draft) => ({ name: "event", at: rounded(draft.duration / 2, 2) }),
  ".clips.*.curves.*": () => 1,
  ".montages.*.curves.*": () => 1,
  "curves.*.*": (draft) => draft.siblings.at(-1) ?? [0, 1],
  ".montages.*": (draft) => ({ clip: draft.clip(), slot: draft.slot() }),
  ".montages.*.clips": (draft) =>
    draft.owner.tracks ? refuse("Each track has its own clips.") : [draft.owner.clip ?? draft.clip()],
  "tracks.*.clips": (draft) => [draft.item.clip ?? draft.clip()],
  ".montages.*.tracks": ({ owner: { slot, clip, clips } }) => [clips ? { slot, clips } : { slot, clip }],
  "tracks.*": (draft) => ({ clip: draft.clip([]), slot: draft.slot(draft.taken("slot")) }),
  ".montages.*.base:choice": (draft) => additiveBase(draft, "rest"),
  ".montages.*.base:object": (draft) => additiveBase(draft, frame(draft)),
  ".montages.*.sections": () => [{ name: "start", at: 0 }],
  "sections.*": section,
  "warps.*": warp,
  "base:object": frame,
  "samples.*": (draft) => firstSample(draft),
  "transitions.*": transition,
  "transitions.*.from.*": (draft) => unlisted(draft, "state", "Every state is listed."),
  "transitions.*.bones.*": (draft) =>
    valueAt(draft.context.json, [...draft.path.slice(0, 4), "blend"]) === "inertial"
      ? refuse("Only a crossfade has times for bones.")
      : 0.1,
  "layers.*": (draft) => ({ pose: UNWIRED, filters: [{ bone: draft.bone(["spine"], 0, []) }] }),
  "layers.*.mask.*": () => 1,
  "effectors.*": effector,
  "limbs.*": limb,
  "body_ik.limbs"(draft) {
    const ankles = draft.hangingAnkles();
    return draft.parts(...draft.limbEnds()).map((bone) => ({ bone, planted: ankles.includes(bone) }));
  },
  "chain_ik.limits.*": () => 45,
  "look_at.spread.*": ({ owner }) =>
    rounded((1 - numbers(Object.values(objectOf(owner.spread))).reduce((a, b) => a + b, 0)) / 4, 2),
  "target:object": (draft) => ({ bone: draft.item.bone ?? draft.bone() }),
  "pole:object": (draft) => ({ bone: ancestorsOf(draft.graph, draft.item.bone)[0] }),
  pole: (draft) => draft.pointAhead(ancestorsOf(draft.graph, draft.item.bone)[0]),
  "constraints.*"(draft) {
    const bones = follower(draft);
    // The axis of a hand or a foot is found from its limb.
    const isLimb = draft.parts(...draft.limbEnds()).includes(textOf(bones.bone));
    return { type: "roll", ...bones, ...(!isLimb && { axis: [0, 1, 0] }), weight: 0.5 };
  },
  "chains.*": chain,
  "fit_capsules.*": (draft) => unlisted(draft, "bone", "No other bone moves any vertices."),
  "links.*": link,
  "links.*.bones.*": (draft) => unlisted(draft, "bone", "Every chain is listed."),
  "groups.*": (draft) => unusedName("group", draft.siblings.map(textOf)),
  "planes.*": () => ({ normal: [0, 1, 0] }),
  "spheres.*": (draft) => ({ bone: centre(draft), radius: draft.length(1 / 16) }),
  "capsules.*": (draft) => ({
    bone: centre(draft),
    a: [0, 0, 0],
    b: [0, draft.length(1 / 8), 0],
    radius: draft.length(1 / 16),
  }),
  "foot_lock.feet": (draft) => draft.ankles().map((bone) => ({ bone })),
  "foot_lock.feet.*": (draft) => ({ bone: draft.freeAnkle() }),
  "foot_placement.feet.*": (draft) => placedFoot(draft, draft.freeAnkle(draft.hangingAnkles())),
  feet: (draft) => draft.ankles(),
  "feet.*": (draft) => draft.freeAnkle(),
  "motion_matching.feet": (draft) => ({ left: draft.ankles()[0], right: draft.ankles()[1] }),
  "motion_matching.clips.*": (draft) => unlisted(draft, "clip", "Every clip is listed."),
  "motion_matching.ranges.*": ({ owner }) => ({ clips: listOf(owner.clips)[0] }),
  "motion_matching.tags.*": (draft) => draft.parameter(wordFor(String(draft.path.at(-1))), false),
  "motion_matching.times.*"(draft) {
    if (draft.owner.trajectory) refuse("The trajectory has one point for each time.");
    return rounded(Number(draft.siblings.at(-1) ?? 0) + 0.3);
  },
  "motion_matching.trajectory"(draft) {
    const vectors = Array.from({ length: listOf(draft.owner.times).length || 3 }, () => [0, 0, 0]);
    return { positions: draft.parameter("trajectory", { vectors }) };
  },
  "distance_match.clips.*": (draft) =>
    draft.owner.move === "start"
      ? refuse("A start has one clip.")
      : draft.movingClip("travel", new RegExp(textOf(draft.owner.move), "i")),
  "turn_in_place.turns.*": (draft) => draft.movingClip("turn", /^turn|\Wturn/i),
  "mirror.pairs.*": twin,
  "pose_driver.poses.*": (draft) => ({ rotation: [30 * (draft.siblings.length + 1), 0, 0] }),
  "pose_driver.poses.*.curves.*": () => 1,
  "linked.inputs.*": () => refuse("Add an input node to the linked graph first."),
  "set_curves.curves": () => ({ curve: 1 }),
  "ragdoll.bodies.*": () => ({}),
  "ragdoll.ignore.*.*": (draft) =>
    bodiesOf(draft).find((bone) => !draft.siblings.includes(bone)) ?? refuse("No other body is known."),
  "ragdoll.ignore.*": (draft) =>
    bodiesOf(draft).length > 1 ? bodiesOf(draft).slice(0, 2) : refuse("No two bodies are known."),
};

/** Settings that cannot stand together: to give one is to take out the others. */
export const rivals: Record<string, string[][]> = {
  ".clips.*": [["root_motion", "in_place"]],
  ".montages.*": [
    ["clip", "clips", "tracks"],
    ["slot", "tracks"],
  ],
  "tracks.*": [["clip", "clips"]],
  "warps.*": [["facing", "face_target"]],
  "layers.*": [["filters", "mask"]],
  target: [["bone", "socket"]],
  pole: [["bone", "socket"]],
  orientation_warp: [["direction", "velocity"]],
  distance_match: [["distance", "speed"]],
  "pose_driver.poses.*": [["rotation", "clip"]],
  "chains.*": [["end", "branch"]],
};
