// Stands in for a game's character controller: from an intent to a place, and to the parameters that go with it.
import type { Character, Vec3 } from "lissom";
import { MathUtils, Vector3 } from "three";
import type { Bindings } from "./bindings";
import {
  isSame,
  rounded,
  type Colliders,
  type Intent,
  type Place,
  type Triple,
  type Value,
} from "./recording";
import { groundAt } from "./terrain";

const turnDegreesASecond = 720;
const gravity = 9.81;
/** For a graph that follows the capsule and states none, in metres a second each second. */
const defaultAcceleration = 3.5;
const slowestRun = 2.5;
/** Of the capsule, in metres at a scale of 1. */
const [radius, stepHeight] = [0.25, 0.35];
const up = new Vector3(0, 1, 0);

/** The controller's state after a frame. */
export interface Capsule {
  /** A point of the script's path, which teleports shift. */
  place: Place;
  shift: Triple;
  /** Along the ground, for a graph that follows the capsule. */
  velocity: Vec3;
  fallSpeed: number;
  /** How far vertical root motion holds it above the ground. */
  lift: number;
  /** What it last gave each parameter. It sets one only when that changes, so the sliders work in between. */
  given: Record<string, Value>;
}

export interface Situation {
  intent: Intent;
  world?: Colliders;
  /** The sum of this frame's teleports. */
  jump: Triple;
  /** Those that are playing. */
  montages: string[];
  dt: number;
}

export const worldPosition = ({ place, shift }: Capsule): Vector3 =>
  new Vector3(...place.position).add(new Vector3(...shift));

const turned = (vector: Vec3, degrees: number) =>
  new Vector3().copy(vector).applyAxisAngle(up, MathUtils.degToRad(degrees));

const toTriple = ({ x, y, z }: Vec3): Triple => [rounded(x), rounded(y), rounded(z)];

/** The yaw at which a model faces +Z. */
export const frontYawOf = ({ x, z }: Vec3): number => rounded(MathUtils.radToDeg(Math.atan2(0 - x, z)));

export class Controller {
  readonly bindings: Bindings;
  readonly #character: Character;
  readonly #scale: number;
  readonly #frontYaw: number;

  constructor(character: Character, bindings: Bindings, scale: number) {
    [this.#character, this.bindings, this.#scale] = [character, bindings, scale];
    this.#frontYaw = frontYawOf(character.graph.skeleton.forward);
  }

  atRest(place: Place): Capsule {
    const velocity = new Vector3();
    const given = this.#steering({ move: [0, 0], travels: true }, velocity, velocity);
    return { place, shift: [0, 0, 0], velocity, fallSpeed: 0, lift: 0, given };
  }

  /** Reads the last frame's results, and gives what to `set` before the next. It changes nothing. */
  next(before: Capsule, situation: Situation): { capsule: Capsule; set: Record<string, Value> } {
    const { intent, world, jump, montages, dt } = situation;
    const { lead, braking, warped } = this.bindings;
    const motion = this.#character.rootMotion();
    const carried = turned(motion.translation, before.place.yaw);
    // A vault or a lunge goes where its root motion takes it, whatever is in the way.
    const isActing = montages.some((name) => carried.y !== 0 || warped.includes(name));
    const wanted = isActing ? new Vector3() : new Vector3(intent.move[0], 0, intent.move[1]);
    const acceleration = typeof braking === "number" && braking > 0 ? braking : defaultAcceleration;
    const most = lead === "capsule" ? acceleration * dt : Infinity;
    const change = wanted.clone().sub(before.velocity);
    const velocity = change.length() > most ? change.setLength(most).add(before.velocity) : wanted;

    const steering = this.#steering(intent, wanted, velocity);
    if (typeof braking === "string" && wanted.lengthSq() > 0) steering[braking] = acceleration;
    const valueOf = (name: string) =>
      isSame(steering[name], before.given[name]) ? this.#character.get(name) : steering[name];
    const yaw = this.#turn(before.place.yaw + MathUtils.radToDeg(motion.yaw), intent, wanted, dt);
    const step = carried.clone().setY(0);
    if (lead === "capsule" || (lead === "either" && !isActing && step.lengthSq() === 0))
      step.addScaledVector(this.#travel(velocity, yaw, valueOf), dt);

    const shift = before.shift.map((part, i) => part + Math.fround(jump[i])) as Triple;
    const position = worldPosition({ ...before, shift });
    if (intent.held) {
      // Pointer events come unevenly, and the hair would feel each as a jolt.
      position.lerp(new Vector3(intent.held[0], position.y, intent.held[1]), 1 - Math.exp(-25 * dt));
    } else if (intent.travels) {
      position.add(isActing ? step : this.#unblocked(position, step, world));
    }
    const ground = groundAt(world, position.x, position.z);
    const lift = isActing || carried.y === 0 ? 0 : before.lift + carried.y;
    const [height, fallSpeed] = jump.some(Boolean)
      ? [ground, 0]
      : isActing
        ? [position.y + carried.y, 0]
        : this.#settle(position.y - (lift === 0 ? 0 : before.lift), before.fallSpeed, ground, dt);
    position.y = height + lift;

    const values = { ...steering, ...this.#groundHits(position, yaw, world) };
    const set = Object.entries(values).filter(([name, value]) => !isSame(value, before.given[name]));
    const given = set.length > 0 ? { ...before.given, ...values } : before.given;
    const place = { position: toTriple(position.sub(new Vector3(...shift))), yaw };
    return { capsule: { place, shift, velocity, fallSpeed, lift, given }, set: Object.fromEntries(set) };
  }

  #steering({ face = [0, 0] }: Intent, wanted: Vector3, velocity: Vector3) {
    const { speed, moving, running, velocity: vector, facing, trajectory, matchesDistance } = this.bindings;
    const values: Record<string, Value> = {};
    // A pivot starts when the speed is below 0, as the character still travels against the stick.
    const sign = matchesDistance && velocity.dot(wanted) < 0 ? -1 : 1;
    if (speed) values[speed] = rounded(sign * velocity.length(), 2);
    if (moving) values[moving] = wanted.lengthSq() > 0;
    if (running) values[running] = wanted.length() > slowestRun;
    if (vector) values[vector] = toTriple(wanted);
    if (facing) values[facing] = [face[0], 0, face[1]];
    if (trajectory)
      values[trajectory.name] = trajectory.times.map((time) => toTriple(wanted.clone().multiplyScalar(time)));
    return values;
  }

  #turn(yaw: number, { face }: Intent, wanted: Vector3, dt: number) {
    const { lead, strafes, velocity } = this.bindings;
    const moves = wanted.lengthSq() > 0 && !strafes;
    const looks = face && (!moves || velocity !== undefined);
    if (lead === "matcher" || !(moves || looks)) return rounded(yaw);
    const [x, z] = looks ? face : [wanted.x, wanted.z];
    const goal = MathUtils.radToDeg(Math.atan2(x, z)) + this.#frontYaw;
    const turn = MathUtils.euclideanModulo(goal - yaw + 180, 360) - 180;
    return rounded(yaw + MathUtils.clamp(turn, -turnDegreesASecond * dt, turnDegreesASecond * dt));
  }

  /** While nobody steers, the character travels as its parameters say. */
  #travel(velocity: Vector3, yaw: number, valueOf: (name: string) => unknown) {
    const { speed, velocity: vector, lead, strafes } = this.bindings;
    const ahead = (pace: number) => turned({ x: 0, y: 0, z: pace }, yaw - this.#frontYaw);
    if (velocity.lengthSq() > 0)
      return lead === "capsule" || strafes || vector ? velocity : ahead(velocity.length());
    const set = vector && valueOf(vector);
    if (set && !Array.isArray(set)) return new Vector3().copy(set as Vec3).setY(0);
    return ahead(speed ? Number(valueOf(speed)) : 0);
  }

  /** It slides along a wall. */
  #unblocked(from: Vector3, step: Vector3, world?: Colliders) {
    const highest = Math.max(from.y, groundAt(world, from.x, from.z)) + stepHeight * this.#scale;
    const free = step.clone();
    for (const axis of ["x", "z"] as const) {
      const ahead = from.clone();
      ahead[axis] += step[axis] + Math.sign(step[axis]) * radius * this.#scale;
      if (groundAt(world, ahead.x, ahead.z) > highest) free[axis] = 0;
    }
    const to = from.clone().add(free);
    return groundAt(world, to.x, to.z) > highest ? new Vector3() : free;
  }

  /** It glides over a step, and falls from a ledge. */
  #settle(
    height: number,
    fallSpeed: number,
    ground: number,
    dt: number,
  ): [height: number, fallSpeed: number] {
    if (fallSpeed > 0 || height - ground > 1.5 * stepHeight * this.#scale) {
      const speed = fallSpeed + gravity * dt;
      return height - speed * dt > ground ? [height - speed * dt, speed] : [ground, 0];
    }
    return [Math.abs(height - ground) < 0.002 ? ground : MathUtils.damp(height, ground, 20, dt), 0];
  }

  #groundHits(position: Vector3, yaw: number, world?: Colliders) {
    const values: Record<string, Value> = {};
    if (!world?.boxes) return values;
    for (const { height, isInWorld, ankle, curves, others } of this.bindings.probes) {
      const [x, z] = curves
        ? curves.map((curve) => this.#character.curves()[curve])
        : [3, 11].map((column) => this.#character.modelPose()[12 * ankle + column]);
      const at = curves && isInWorld ? { x, z } : turned({ x, y: 0, z }, yaw).add(position);
      const hit = groundAt(world, at.x, at.z) - (isInWorld ? 0 : position.y);
      Object.assign(values, others, { [height]: rounded(hit) });
    }
    return values;
  }
}
