// The settings of characters and frames, and what frames report.
import type { Vec3 } from "./math.js";

export interface CharacterOptions {
  /** In one frame; by default it is sized from the graph. */
  maxEvents?: number;
  /** For random players and gusts. */
  seed?: number;
  /** Keeps what `localPose` gives. */
  localPose?: boolean;
  /** Keeps what `inspect` reports. */
  trace?: boolean;
  /** Updates inside Crowd.begin, so that root motion is ready when that returns. */
  immediateUpdate?: boolean;
  /** Moves its own transform by its root motion. */
  applyRootMotion?: boolean;
}

export interface FrameOptions {
  /** False only updates: states, events and root motion come out the same. */
  poses?: boolean;
  /** Marks the frame's events. */
  replayed?: boolean;
}

/**
 * A hit or a blast: a sudden change in the velocity of simulated bodies. Vectors are in world space,
 * and a convention's unit stands for the metre.
 */
export interface Impulse {
  /** What a body gains, in metres a second. */
  velocity?: Vec3;
  /** Where it strikes. Only `outward` and `radius` need it. */
  position?: Vec3;
  /** What a body gains besides, away from `position`, in metres a second. */
  outward?: number;
  /** The push fades to nothing at this many metres from `position`. By default it does not fade. */
  radius?: number;
  /** Pushes only this bone's body, or else the nearest above it. By default it pushes them all. */
  bone?: string | number;
}

export interface PlayOptions {
  /** Times the montage's own. */
  rate?: number;
  /** Seconds into the montage. */
  start?: number;
  /** Seconds; by default the montage's own. */
  blendIn?: number;
  blendOut?: number;
  /** Starts there instead. */
  section?: string;
  /** For a clip; may be left out if the graph has just one slot. */
  slot?: string;
}

export interface MontageStatus {
  /** False once it is interrupted, though it may still be fading. */
  playing: boolean;
  time: number;
  weight: number;
  section: string;
  /** Counts the character's plays of any montage from 1. Its events have it too. */
  play: number;
}

export interface MotionQuery {
  /** Seconds on the montage's clock; by default its end. */
  until?: number;
  /** As its warps would bend it from here to their present targets, by default. False is as authored. */
  warped?: boolean;
}

export interface UpdateRate {
  /** Updates once in this many frames; at most 255. */
  every: number;
  /** Which of them; by default the crowd is evened out. */
  offset?: number;
  /** Blends towards the newest pose in between, as it does by default, where false holds it. */
  interpolate?: boolean;
}

export interface PoseSharing {
  /** In seconds of a clip; 1/30 by default, and 0 turns sharing off. */
  timeStep?: number;
  /** Of a clip's weight; 1/8 by default. */
  weightStep?: number;
}

export interface Budget {
  /** Of wall time in the crowd's calls, each frame; 0 is no budget. */
  milliseconds: number;
  /** No character updates less often than once in this many frames; 16 by default. */
  slowest?: number;
  /** Slower characters hold their pose; 4 by default. */
  interpolateUpTo?: number;
}

export interface AnimationEvent {
  /** As written in the graph; the runtime's own start with "@". */
  name: string;
  /** The node or montage that it came from. */
  source: string;
  /** The clip; for the runtime's own, the state or section. */
  detail: string;
  weight: number;
  /** Seconds into the update. */
  time: number;
  phase: "instant" | "begin" | "end";
  replayed: boolean;
  /** Which play of a montage it came from; 0 for a node's. */
  play: number;
  /** The number and the text that the graph gives it. */
  value: number;
  text: string;
}

export type RootMotionMode = "everything" | "montages" | "discard" | "off";
export type OutOfSight = "update_only" | "everything" | "montages_only" | "montages_with_pose" | "nothing";
export type InstanceKind = "linked" | "main" | "post_process";
/** With "playing", the next update covers the stretch, with its events and root motion. */
export type Seek = "silently" | "playing";
