import { CanvasTexture, Color, DirectionalLight, Fog, HemisphereLight, Mesh, MeshBasicMaterial } from "three";
import { PlaneGeometry, RepeatWrapping, SRGBColorSpace } from "three";
import { PMREMGenerator, Scene, ShadowMaterial, Vector3, type WebGLRenderer } from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

const backdrop = new Color("#2a303b");
const gridCells = 120;
const flat = () => new PlaneGeometry(1, 1, 8, 8).rotateX(-Math.PI / 2);

function makeGrid() {
  const cell = Object.assign(document.createElement("canvas"), { width: 128, height: 128 });
  const pen = cell.getContext("2d");
  if (pen) {
    Object.assign(pen, { fillStyle: "#39414f", strokeStyle: "#4d5769", lineWidth: 2 }).fillRect(
      0,
      0,
      128,
      128,
    );
    pen.strokeRect(0, 0, 128, 128);
  }
  const map = new CanvasTexture(cell, undefined, RepeatWrapping, RepeatWrapping);
  Object.assign(map, { colorSpace: SRGBColorSpace, anisotropy: 4 }).repeat.setScalar(gridCells);
  // It hides nothing, since some models reach below it.
  const grid = new Mesh(flat(), new MeshBasicMaterial({ map, toneMapped: false, depthWrite: false }));
  grid.renderOrder = -1;
  return grid;
}

/** Light, shadow and a ground that never ends, at whatever size the subject has. */
export class Scenery extends Scene {
  readonly #sun = new DirectionalLight("#fff3e2", 2.2);
  readonly #grid = makeGrid();
  readonly #shadow = new Mesh(flat(), new ShadowMaterial({ opacity: 0.35 }));
  readonly #fog = new Fog(backdrop);

  constructor(renderer: WebGLRenderer) {
    super();
    const generator = new PMREMGenerator(renderer);
    // Metal is black without something to reflect.
    this.environment = generator.fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 32 }).texture;
    this.environmentIntensity = 0.35;
    generator.dispose();
    this.background = backdrop;
    this.fog = this.#fog;
    this.#sun.castShadow = this.#shadow.receiveShadow = true;
    this.#shadow.material.depthWrite = false;
    this.#sun.shadow.mapSize.setScalar(1024);
    this.#sun.shadow.radius = 3;
    this.add(
      new HemisphereLight("#dfe9ff", "#4a4038", 0.9),
      this.#sun,
      this.#sun.target,
      this.#grid,
      this.#shadow,
    );
  }

  /** `size` is the subject's and `distance` the camera's from it, in metres. */
  surround(center: Vector3, size: number, distance: number): void {
    const cell = 10 ** Math.round(Math.log10(size / 2)) / 2;
    this.#grid.scale.setScalar(cell * gridCells);
    this.#grid.position.set(Math.round(center.x / cell) * cell, 0, Math.round(center.z / cell) * cell);
    this.#shadow.scale.setScalar(4 * size);
    this.#shadow.position.set(center.x, 0, center.z);
    [this.#fog.near, this.#fog.far] = [distance + size / 4, distance + 3 * size];

    const { position, target, shadow } = this.#sun;
    target.position.copy(center);
    position.copy(center).addScaledVector(new Vector3(1.2, 3, 1.8), size);
    Object.assign(shadow.camera, {
      left: -size,
      right: size,
      top: size,
      bottom: -size,
      near: size,
      far: 8 * size,
    });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = size / 70;
  }
}
