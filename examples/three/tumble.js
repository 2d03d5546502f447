// The game: she walks in a circle until she is shoved, falls, and gets up again. It draws nothing.
import RAPIER from "@dimforge/rapier3d-compat";
import { Crowd, Ragdoll } from "lissom";
import { Object3D, Vector3 } from "three";
import { RapierRagdoll } from "./rapier_ragdoll.js";

await RAPIER.init();

export class Tumble {
  /** @type {"walking" | "falling" | "getting up"} */
  phase = "walking";
  getUp = "";
  #world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  #events = new RAPIER.EventQueue(true); // Rapier calls no hook without one.
  #crowd = Crowd.create();
  #place = new Object3D();
  #speed = 0;
  #stillFor = 0;
  #hasPosture = false;

  /** @param {import("lissom").Graph} graph */
  constructor(graph) {
    this.hero = this.#crowd.spawn(graph);
    this.hero.setWorld({ planes: [{ point: { x: 0, y: 0, z: 0 }, normal: { x: 0, y: 1, z: 0 } }] }); // For her cape.
    this.ragdoll = new Ragdoll(this.hero);
    this.physics = new RapierRagdoll(this.#world, this.ragdoll);
    this.#world.createCollider(
      RAPIER.ColliderDesc.cuboid(60, 1, 60).setTranslation(0, -1, 0).setFriction(0.8),
    );
  }

  /** @param {number} forwards The speed that it would give her whole mass; below 0, it pushes her back. */
  shove(forwards) {
    const { bodies } = this.ragdoll;
    const chest = this.hero.graph.skeleton.find("chest");
    const mass = bodies.reduce((sum, body) => sum + body.mass, 0);
    this.ragdoll.drive({ mode: "limp" });
    this.physics.push(
      bodies.findIndex(({ bone }) => bone === chest),
      new Vector3(0, 0, forwards * mass).applyQuaternion(this.#place.quaternion),
    );
    this.hero.set("speed", (this.#speed = this.#stillFor = 0));
    this.phase = "falling";
  }

  /** @param {number} dt */
  tick(dt) {
    if (this.phase === "getting up" && !this.hero.montage(this.getUp).playing) this.phase = "walking";
    if (this.phase === "walking") this.#walk(dt);
    if (this.#hasPosture) this.#fall(dt);

    // The animation gives targets, Rapier steps, and its answer is in the same frame's pose.
    this.#crowd.begin(dt);
    this.#crowd.evaluateToBarrier();
    this.physics.setTargets(this.ragdoll.targets(), dt);
    const steps = Math.ceil(dt * 200);
    for (let left = steps; left > 0; --left) {
      this.#world.timestep = dt / steps;
      this.physics.drive(dt / steps, (dt * left) / steps);
      this.#world.step(this.#events, {
        filterContactPair: (one, other) =>
          this.physics.ignores(one, other) ? null : RAPIER.SolverFlags.COMPUTE_IMPULSE,
        filterIntersectionPair: () => true,
      });
    }
    this.ragdoll.setPose(this.physics.transforms());
    this.#crowd.evaluate();
    this.#crowd.finish();
    this.#hasPosture = this.phase === "falling";
  }

  /** @param {number} dt */
  #walk(dt) {
    const { position, rotation } = this.hero.transform();
    this.#speed = Math.min(this.#speed + 4 * dt, 1.4);
    this.#place.position.copy(position);
    this.#place.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    this.#place.rotateY((-this.#speed * dt) / 2).translateZ(this.#speed * dt);
    this.hero.setTransform({ position: this.#place.position, rotation: this.#place.quaternion });
    this.hero.set("speed", this.#speed);
  }

  /** @param {number} dt */
  #fall(dt) {
    const { root, faceUp } = this.ragdoll.posture();
    this.hero.setTransform(root);
    this.#stillFor = this.physics.fastestSpeed() < 0.15 ? this.#stillFor + dt : 0;
    if (this.#stillFor < 0.4) return;
    this.getUp = faceUp > 0 ? "face_up" : "face_down";
    this.ragdoll.getUp(this.getUp, { ground: 0, blend: 0.6 }); // An arm may lie over her head.
    this.phase = "getting up";
  }
}
