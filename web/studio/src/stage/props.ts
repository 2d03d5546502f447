import { BoxGeometry, EdgesGeometry, Group, LineBasicMaterial, LineSegments, Mesh } from "three";
import { MeshLambertMaterial, SphereGeometry } from "three";
import type { Colliders } from "../play/recording";

const [cube, ball] = [new BoxGeometry(), new SphereGeometry(1, 32, 16)];
const edges = new EdgesGeometry(cube);
const stone = new MeshLambertMaterial({ color: "#566178", polygonOffset: true, polygonOffsetFactor: 1 });
const outline = new LineBasicMaterial({ color: "#7683a0", toneMapped: false });
const glass = new MeshLambertMaterial({ color: "#4fd6be", transparent: true, opacity: 0.45 });

/** The world's boxes and spheres as solid things. */
export class Props extends Group {
  #shown: Colliders | undefined;

  show(world: Colliders | undefined): void {
    if (world === this.#shown) return;
    this.#shown = world;
    this.clear();
    for (const { center, size } of world?.boxes ?? []) {
      const box = new Mesh(cube, stone).add(new LineSegments(edges, outline));
      box.position.set(...center);
      box.scale.set(...size);
      box.receiveShadow = true;
      this.add(box);
    }
    for (const { center, radius } of world?.spheres ?? []) {
      const sphere = new Mesh(ball, glass);
      sphere.position.set(...center);
      sphere.scale.setScalar(radius);
      this.add(sphere);
    }
    this.updateMatrixWorld();
  }
}
