import { BufferAttribute, BufferGeometry, Color, LineBasicMaterial, LineSegments, Vector3 } from "three";

/** Coloured lines that are drawn afresh for each frame, over everything else. */
export class Wires extends LineSegments<BufferGeometry, LineBasicMaterial> {
  /** Of the lines that follow. */
  readonly color = new Color();
  opacity = 1;
  #positions: number[] = [];
  #colors: number[] = [];

  constructor() {
    super(
      new BufferGeometry(),
      new LineBasicMaterial({ vertexColors: true, transparent: true, depthTest: false }),
    );
    this.material.toneMapped = this.material.fog = this.frustumCulled = false;
    this.renderOrder = 1;
  }

  line(a: Vector3, b: Vector3): void {
    const { r, g, b: blue } = this.color;
    this.#positions.push(a.x, a.y, a.z, b.x, b.y, b.z);
    this.#colors.push(r, g, blue, this.opacity, r, g, blue, this.opacity);
  }

  loop(points: Vector3[]): void {
    for (const [i, point] of points.entries()) this.line(point, points[(i + 1) % points.length]);
  }

  /** From `center + u` towards `center + v`. */
  arc(center: Vector3, u: Vector3, v: Vector3, turns = 1): void {
    const pieces = 32;
    const at = (angle: number) =>
      center.clone().addScaledVector(u, Math.cos(angle)).addScaledVector(v, Math.sin(angle));
    for (let i = 0; i < pieces * turns; ++i)
      this.line(at((2 * Math.PI * i) / pieces), at((2 * Math.PI * (i + 1)) / pieces));
  }

  /** Shows what has been drawn since the last call. */
  flush(): void {
    this.geometry.dispose();
    this.geometry.setAttribute("position", new BufferAttribute(new Float32Array(this.#positions), 3));
    this.geometry.setAttribute("color", new BufferAttribute(new Float32Array(this.#colors), 4));
    [this.#positions, this.#colors] = [[], []];
  }
}

/** Three perpendicular vectors of one length, the last along `direction`. */
export function axesAround(direction: Vector3, length: number): [Vector3, Vector3, Vector3] {
  const w = direction.lengthSq() > 0 ? direction.clone().normalize() : new Vector3(0, 1, 0);
  const u = (Math.abs(w.x) < 0.9 ? new Vector3(1, 0, 0) : new Vector3(0, 0, 1)).cross(w).normalize();
  const v = w.clone().cross(u);
  return [u.multiplyScalar(length), v.multiplyScalar(length), w.multiplyScalar(length)];
}
