import { PerspectiveCamera, Plane, Raycaster, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

/** Trails a point at the end of a slack line, so that a body's sway moves nothing and its travel is followed. */
export class Leash {
  readonly #start = new Vector3();
  readonly #end = new Vector3();
  #length = 0;

  tie(point: Vector3, length: number): void {
    this.#start.copy(point);
    this.#end.copy(point);
    this.#length = length;
  }

  /** How far the line's end has been pulled since it was tied. */
  pull(point: Vector3): Vector3 {
    this.#end.sub(point).clampLength(0, this.#length).add(point);
    return this.#end.clone().sub(this.#start);
  }
}

/** The orbit camera, and the way between the world and the canvas. */
export class Viewpoint {
  readonly camera = new PerspectiveCamera(30);
  readonly orbit: OrbitControls;
  readonly #canvas: HTMLCanvasElement;
  readonly #followed = new Vector3();
  readonly #lag = new Vector3();

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.maxPolarAngle = 0.55 * Math.PI;
  }

  /** Looks at something of that size, which is `offset` from the point that it will follow. */
  frame(followed: Vector3, offset: Vector3, size: number, rise: number): void {
    this.#followed.copy(followed);
    this.#lag.setScalar(0);
    this.orbit.target.copy(followed).add(offset);
    this.camera.position
      .set(0.8, rise, 0.75)
      .setLength(2.5 * size)
      .add(this.orbit.target);
    Object.assign(this.camera, { near: size / 100, far: size * 100 }).updateProjectionMatrix();
    Object.assign(this.orbit, { minDistance: size / 20, maxDistance: size * 20 }).update();
  }

  /** Stays where it is while the point moves, and so has a way to catch up afterwards. */
  wait(point: Vector3): void {
    this.#lag.subVectors(this.#followed, point);
  }

  /** Keeps up with a point. False while it is still catching up. */
  follow(point: Vector3): boolean {
    const step = this.#lag.multiplyScalar(0.85).clone().add(point).sub(this.#followed);
    for (const moved of [this.#followed, this.camera.position, this.orbit.target]) moved.add(step);
    this.camera.updateMatrixWorld();
    return this.#lag.length() < this.orbit.getDistance() / 2000;
  }

  /** Pixels from the canvas's corner; `z` is above 1 behind the camera. */
  toScreen(point: Vector3): Vector3 {
    const { x, y, z } = point.clone().project(this.camera);
    return new Vector3(
      ((1 + x) * this.#canvas.clientWidth) / 2,
      ((1 - y) * this.#canvas.clientHeight) / 2,
      z,
    );
  }

  rayAt({ clientX, clientY }: MouseEvent): Raycaster {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return caster;
  }

  /** The point under the pointer that is as deep in the view as `anchor`. */
  pointFacing(event: MouseEvent, anchor: Vector3): Vector3 {
    const plane = new Plane().setFromNormalAndCoplanarPoint(
      this.camera.getWorldDirection(new Vector3()),
      anchor,
    );
    return this.rayAt(event).ray.intersectPlane(plane, new Vector3()) ?? anchor.clone();
  }

  /** A direction on the ground, from steps to the right and away as the camera sees them. */
  alongGround(right: number, away: number): Vector3 {
    return new Vector3(right, 0, -away).applyAxisAngle(this.camera.up, this.orbit.getAzimuthalAngle());
  }
}
