import { BoxGeometry, EdgesGeometry, Group, LineBasicMaterial, LineSegments, Mesh } from "three";
import { MeshLambertMaterial, Raycaster, SphereGeometry, type Vector3 } from "three";
import type { Colliders } from "../play/recording";

const [cube, ball] = [new BoxGeometry(), new SphereGeometry(1, 32, 16)];
const edges = new EdgesGeometry(cube);
const stone = new MeshLambertMaterial({ color: "#66728c", polygonOffset: true, polygonOffsetFactor: 1 });
const ghost = new MeshLambertMaterial({
  color: stone.color,
  transparent: true,
  opacity: 0.12,
  depthWrite: false,
});
const outline = new LineBasicMaterial({ color: "#7683a0", toneMapped: false });
const glass = new MeshLambertMaterial({ color: "#4fd6be", transparent: true, opacity: 0.45 });

/** The world's boxes and spheres as solid things. */
export class Props extends Group {
  #shown: Colliders | undefined;
  #boxes: Mesh[] = [];

  show(world: Colliders | undefined): void {
    if (world === this.#shown) return;
    this.#shown = world;
    this.clear();
    this.#boxes = [];
    for (const { center, size } of world?.boxes ?? []) {
      const box = new Mesh(cube, stone).add(new LineSegments(edges, outline));
      box.position.set(...center);
      box.scale.set(...size);
      box.receiveShadow = true;
      this.add(box);
      this.#boxes.push(box);
    }
    for (const { center, radius } of world?.spheres ?? []) {
      const sphere = new Mesh(ball, glass);
      sphere.position.set(...center);
      sphere.scale.setScalar(radius);
      this.add(sphere);
    }
    this.updateMatrixWorld();
  }

  /** The boxes turn to glass while they hide `subject`, as when a clip carries the body into them. */
  uncover(subject: Vector3, eye: Vector3): void {
    const sight = new Raycaster(eye, subject.clone().sub(eye).normalize(), 0, eye.distanceTo(subject));
    const isHidden = sight.intersectObjects(this.#boxes, false).length > 0;
    for (const box of this.#boxes) box.material = isHidden ? ghost : stone;
  }
}
