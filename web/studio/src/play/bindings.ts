// Which parameters a game would set as it moves the character, going by the nodes that read them.
import type { Graph, ParameterInfo } from "lissom";
import { listOf, objectOf, textOf, type Json, type JsonObject } from "../document/json";
import { parameterOf } from "./values";

/** A ray that a `foot_placement` wants cast. */
export interface Probe {
  /** The parameter that takes the height. */
  height: string;
  isInWorld: boolean;
  ankle: number;
  /** The curves that say where; without them, under the ankle. */
  curves?: [x: number, z: number];
  /** The foot's other parameters, with their values on level ground. */
  others: Record<string, number | number[]>;
}

export interface Bindings {
  speed?: string;
  moving?: string;
  running?: string;
  /** Vectors in the world. */
  velocity?: string;
  facing?: string;
  trajectory?: { name: string; times: number[] };
  /** A parameter, or the graph's own figure in metres a second each second. */
  braking?: string | number;
  /**
   * "matcher": root motion alone moves and turns the character. "capsule": the controller does, and the animation
   * follows it. "either": root motion moves it while there is any.
   */
  lead: "matcher" | "capsule" | "either";
  matchesDistance: boolean;
  /** It keeps its facing as it moves. */
  strafes: boolean;
  probes: Probe[];
  /** The montages that have warps. */
  warped: string[];
}

const probeKeys = { heel: "height", toe: "toe_height", landing: "landing_height" };

/** Only a setting that is a parameter's bare name can be driven. */
export function bindingsOf(graph: Graph, json: JsonObject): Bindings {
  const named = (type: ParameterInfo["type"], name: Json | undefined) =>
    parameterOf(graph, name)?.type === type ? textOf(name) : undefined;
  const nodes = (type: string) =>
    graph.nodes
      .filter((node) => node.type === type)
      .map(({ name }) => objectOf(objectOf(json.nodes)[name]))
      .filter((node) => node.type === type);
  const probesOf = (node: JsonObject, foot: JsonObject) =>
    Object.entries(probeKeys).flatMap(([part, key]): Probe[] => {
      const height = named("number", foot[key]);
      const ankle = graph.skeleton.bones.findIndex(({ name }) => name === foot.bone);
      const [x, z] = ["x", "z"].map((axis) =>
        graph.curves.indexOf(`probe/${textOf(foot.bone)}/${part}/${axis}`),
      );
      const [normal, weight] = [named("vector", foot.normal), named("number", foot.weight)];
      const others = { ...(normal && { [normal]: [0, 1, 0] }), ...(weight && { [weight]: 1 }) };
      if (height === undefined || ankle < 0) return [];
      return [
        { height, isInWorld: node.space === "world", ankle, curves: x < 0 ? undefined : [x, z], others },
      ];
    });

  const matcher = nodes("motion_matching").at(0);
  const warped = named("vector", nodes("orientation_warp").at(0)?.velocity);
  const timed = nodes("distance_match").filter((node) => "speed" in node);
  const braking = timed.find((node) => "braking" in node)?.braking;
  const positions = named("vectors", objectOf(matcher?.trajectory).positions);
  const velocity = named("vector", matcher?.velocity) ?? warped ?? named("vector", "velocity");
  const hasMatcher = graph.nodes.some(({ type }) => type === "motion_matching");
  const isSteered = hasMatcher && (velocity ?? positions) !== undefined;
  return {
    speed: named("number", "speed"),
    moving: named("flag", "moving"),
    running: named("flag", "running"),
    velocity,
    facing: named("vector", matcher?.facing),
    trajectory:
      positions === undefined
        ? undefined
        : { name: positions, times: listOf(matcher?.times ?? [1 / 3, 2 / 3, 1]).map(Number) },
    braking: typeof braking === "number" ? braking : named("number", braking),
    lead: matcher?.lead === "capsule" || timed.length > 0 ? "capsule" : isSteered ? "matcher" : "either",
    matchesDistance: timed.length > 0,
    strafes: warped !== undefined,
    probes: nodes("foot_placement").flatMap((node) =>
      listOf(node.feet).flatMap((foot) => probesOf(node, objectOf(foot))),
    ),
    warped: Object.entries(objectOf(json.montages)).flatMap(([name, montage]) =>
      listOf(objectOf(montage).warps).length > 0 ? [name] : [],
    ),
  };
}
