// A lissom ragdoll in Rapier. It knows nothing of the scene, so a game can take it as it is.
import RAPIER from "@dimforge/rapier3d-compat";
import { Quaternion, Vector3 } from "three";

/** @import { Ragdoll, RagdollTarget } from "lissom" */

const axes = /** @type {const} */ ([
  ["x", RAPIER.JointAxis.AngX],
  ["y", RAPIER.JointAxis.AngY],
  ["z", RAPIER.JointAxis.AngZ],
]);

/**
 * The angles about X, Y and Z, as Rapier's joints measure them.
 * @param {RAPIER.Rotation} rotation
 */
function anglesOf({ x, y, z, w }) {
  const [a, b, c] = [x, y, z].map((part) => 2 * Math.asin(Math.max(-1, Math.min(1, w < 0 ? -part : part))));
  return new Vector3(a, b, c);
}

/**
 * Where the animation has the body, `early` seconds before the end of the frame.
 * @param {RagdollTarget} target
 * @param {number} early
 */
function targetAt({ transform, velocity, angularVelocity }, early) {
  const spin = new Vector3().copy(angularVelocity);
  const { x, y, z, w } = transform.rotation;
  return {
    position: new Vector3().copy(transform.position).addScaledVector(new Vector3().copy(velocity), -early),
    rotation: new Quaternion()
      .setFromAxisAngle(spin.clone().normalize(), -early * spin.length())
      .multiply(new Quaternion(x, y, z, w)),
  };
}

export class RapierRagdoll {
  #world;
  #parts;
  /** The handles of the colliders that each collider passes through. @type {Map<number, Set<number>>} */
  #ignored = new Map();
  /** The handles of the colliders that are held to the animation. @type {Set<number>} */
  #held = new Set();

  /**
   * @param {RAPIER.World} world
   * @param {Ragdoll} ragdoll
   */
  constructor(world, ragdoll) {
    this.#world = world;
    const bodies = ragdoll.bodies.map(({ halfHeight, radius, mass }) => {
      const body = world.createRigidBody(
        RAPIER.RigidBodyDesc.kinematicPositionBased().setCanSleep(false).setAngularDamping(0.4),
      );
      // A thin limb has so little inertia about its length that the solver would set it spinning.
      const inertia = (mass * ((halfHeight + radius) ** 2 + radius ** 2)) / 3;
      const shape = RAPIER.ColliderDesc.capsule(halfHeight, radius)
        .setMassProperties(mass, new Vector3(), new Vector3().setScalar(inertia), new Quaternion())
        .setFrictionCombineRule(RAPIER.CoefficientCombineRule.Min)
        .setActiveHooks(RAPIER.ActiveHooks.FILTER_CONTACT_PAIRS);
      this.#ignored.set(world.createCollider(shape, body).handle, new Set());
      return body;
    });
    for (const { a, b } of ragdoll.ignoredPairs) {
      const [one, other] = [bodies[a].collider(0).handle, bodies[b].collider(0).handle];
      this.#ignored.get(one)?.add(other);
      this.#ignored.get(other)?.add(one);
    }
    this.#parts = ragdoll.bodies.map((from, index) => ({
      body: bodies[index],
      joint: index > 0 ? this.#join(bodies[from.parent], bodies[index], from.joint) : undefined,
      mass: from.mass,
      friction: 0.01 * from.joint.maxTorque, // A limp joint resists a little, so that it comes to rest.
      target: /** @type {RagdollTarget | undefined} */ (undefined),
      angles: new Vector3(),
      angleRates: new Vector3(),
      impulse: new Vector3(),
    }));
  }

  /**
   * @param {RAPIER.RigidBody} parent
   * @param {RAPIER.RigidBody} child
   * @param {Ragdoll["bodies"][number]["joint"]} from
   */
  #join(parent, child, { inParent, inChild, limits }) {
    const { impulseJoints } = this.#world;
    const data = RAPIER.JointData.spherical(inParent.position, inChild.position);
    const { handle } = this.#world.createImpulseJoint(data, parent, child, true);
    const joint = new RAPIER.SphericalImpulseJoint(impulseJoints.raw, this.#world.bodies, handle);
    joint.setFrameX1(inParent.rotation);
    joint.setFrameX2(inChild.rotation);
    for (const [name, axis] of axes) {
      impulseJoints.raw.jointSetLimits(handle, /** @type {number} */ (axis), -limits[name], limits[name]);
      joint.configureMotorModel(axis, RAPIER.MotorModel.AccelerationBased);
    }
    return joint;
  }

  /**
   * For the world's `filterContactPair` hook. Two bodies that are both held pass through each other, as they may in a clip.
   * @param {number} one
   * @param {number} other
   */
  ignores(one, other) {
    return (this.#held.has(one) && this.#held.has(other)) || (this.#ignored.get(one)?.has(other) ?? false);
  }

  /**
   * The impulse waits for the next step, since the body may be kinematic until then.
   * @param {number} body
   * @param {Vector3} impulse
   */
  push(body, impulse) {
    this.#parts[body].impulse.add(impulse);
  }

  /**
   * Once a frame, before the world's steps.
   * @param {RagdollTarget[]} targets
   * @param {number} dt
   */
  setTargets(targets, dt) {
    this.#held.clear();
    this.#parts.forEach((part, index) => {
      const { body } = part;
      const target = (part.target = targets[index]);
      const isHeld = target.mode === "kinematic" || target.pin > 0;
      if (isHeld) this.#held.add(body.collider(0).handle);
      // A clip may press a foot into the ground, where friction would hold it against its pin.
      body.collider(0).setFriction(isHeld ? 0 : 0.7);
      part.joint?.setAnchor1(target.jointAnchor);
      const wasKinematic = body.isKinematic();
      if (wasKinematic !== (target.mode === "kinematic")) {
        const { Dynamic, KinematicPositionBased } = RAPIER.RigidBodyType;
        body.setBodyType(wasKinematic ? Dynamic : KinematicPositionBased, true);
      }
      if (wasKinematic) {
        // It starts the frame where the animation was, and with its velocity.
        const { position, rotation } = targetAt(target, dt);
        body.setTranslation(position, true);
        body.setRotation(rotation, true);
        body.setLinvel(target.velocity, true);
        body.setAngvel(target.angularVelocity, true);
      }
      if (body.isDynamic()) body.setLinvel(part.impulse.divideScalar(part.mass).add(body.linvel()), true);
      part.impulse.setScalar(0);
      const angles = anglesOf(target.jointRotation);
      part.angleRates
        .subVectors(angles, part.angles)
        .multiplyScalar(target.hasJumped || dt === 0 ? 0 : 1 / dt);
      part.angles = angles;
    });
  }

  /**
   * Before each of the world's steps.
   * @param {number} step
   * @param {number} left How much of the frame remains as the step starts.
   */
  drive(step, left) {
    for (const { body, joint, target, angles, angleRates, friction } of this.#parts) {
      if (!target) continue;
      const omega = 2 * Math.PI * target.frequency;
      if (target.mode === "kinematic") {
        const { position, rotation } = targetAt(target, left - step);
        body.setNextKinematicTranslation(position);
        body.setNextKinematicRotation(rotation);
      } else if (target.pin > 0 && omega > 0) {
        // The velocity at which an implicit spring closes a gap of 1.
        const closing = omega / (2 * target.dampingRatio + omega * step);
        const change = targetAt(target, left).position.sub(body.translation()).multiplyScalar(closing);
        change
          .add(target.velocity)
          .sub(body.linvel())
          .addScaledVector(new Vector3().copy(this.#world.gravity), -step);
        body.setLinvel(change.clampLength(0, target.pin * step).add(body.linvel()), true);
      }
      const isPowered = target.mode === "powered";
      for (const [name, axis] of axes) {
        const angle = angles[name] - angleRates[name] * (left - step / 2);
        if (isPowered)
          joint?.configureMotor(axis, angle, angleRates[name], omega ** 2, 2 * target.dampingRatio * omega);
        else joint?.configureMotor(axis, 0, 0, 0, 1 / step);
        joint?.setMotorMaxForce(axis, isPowered ? target.maxTorque : friction);
      }
    }
  }

  transforms() {
    return this.#parts.map(({ body }) => ({ position: body.translation(), rotation: body.rotation() }));
  }

  fastestSpeed() {
    return Math.max(...this.#parts.map(({ body }) => new Vector3().copy(body.linvel()).length()));
  }
}
