// The three.js view. It draws when something has changed, and otherwise not at all.
import type { Matrices } from "lissom";
import { CrowdModel } from "lissom/three";
import { NeutralToneMapping, Object3D, Vector3, WebGLRenderer } from "three";
import { player, type Scene } from "../play/player";
import type { Throng } from "../play/throng";
import { useStudio } from "../store";
import { Annotations } from "./annotations";
import { disposeOfModel, Figure } from "./figure";
import { listenToGamepad } from "./gamepad";
import { listenToKeys, listenToPointer } from "./gestures";
import { bodyIn } from "./marks";
import { Props } from "./props";
import { Scenery } from "./scenery";
import { Leash, Viewpoint } from "./viewpoint";

const shownKeys = ["overlays", "node", "layer", "limit", "bone", "prefix"] as const;

function isSoftware(gl: WebGLRenderingContext | WebGL2RenderingContext) {
  const name: unknown = gl.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  return /swiftshader|llvmpipe|basic render/i.test(String(name));
}

export class Stage {
  readonly #renderer = new WebGLRenderer({ antialias: true });
  readonly #scenery = new Scenery(this.#renderer);
  readonly #viewpoint = new Viewpoint(this.#renderer.domElement);
  readonly #leash = new Leash();
  readonly #props = new Props();
  readonly #annotations: Annotations;
  #scene: Scene | undefined;
  #figure: Figure | undefined;
  #crowd: { throng: Throng; model?: CrowdModel; pose?: Matrices } | undefined;
  #framed = "";
  #isWaiting = false;

  /** It lasts as long as the page. */
  constructor(host: HTMLElement, handles: HTMLElement) {
    const renderer = this.#renderer;
    renderer.shadowMap.enabled = true;
    renderer.toneMapping = NeutralToneMapping;
    host.append(renderer.domElement);
    // Without a graphics card, one frame of a crowd would hold the page up for many seconds.
    if (isSoftware(renderer.getContext())) useStudio.setState({ drawCrowd: false });
    this.#annotations = new Annotations(handles, this.#viewpoint, this.#props, this.#invalidate);
    listenToPointer(renderer.domElement, this.#viewpoint, () => (this.#crowd ? undefined : this.#figure));
    listenToKeys(this.#viewpoint);
    listenToGamepad(this.#viewpoint);
    this.#scenery.add(this.#props);
    new ResizeObserver(() => {
      const [width, height] = [Math.max(1, host.clientWidth), Math.max(1, host.clientHeight)];
      renderer.setDrawingBufferSize(width, height, Math.min(2, devicePixelRatio));
      Object.assign(this.#viewpoint.camera, { aspect: width / height }).updateProjectionMatrix();
      this.#draw();
    }).observe(host);
    this.#viewpoint.orbit.addEventListener("change", this.#invalidate);
    useStudio.subscribe((now, before) => {
      if (shownKeys.some((key) => now[key] !== before[key])) this.#invalidate();
      if (now.isCloseUp !== before.isCloseUp) this.frame();
    });
    player.onScene = (scene) => {
      this.#take(scene);
      this.#invalidate();
    };
  }

  /** Brings the whole subject into view. */
  frame(): void {
    if (this.#crowd) {
      this.#leash.tie(this.#middle, this.#crowd.throng.width / 8);
      this.#viewpoint.frame(
        this.#crowd.throng.center,
        this.#middle.setY(0),
        0.5 * this.#crowd.throng.width + this.#size / 2,
        0.4,
      );
    } else if (this.#figure) {
      const bounds = this.#figure.bounds();
      const { x, y, z } = bounds.getSize(new Vector3());
      const size = Math.max(y, 0.7 * x, 0.7 * z) || 1;
      useStudio.setState({ size });
      this.#leash.tie(this.#middle, size / 5);
      this.#viewpoint.frame(
        this.#figure.space.position,
        bounds.getCenter(new Vector3()).addScaledVector(Object3D.DEFAULT_UP, size / 25),
        // A cube needs more room than its height says, and a figure that crouches is going to stand up.
        Math.max(size, 0.75 * Math.hypot(x, y, z), Math.min(this.#figure.sizeAtRest(), 1.7 * size)),
        0.22,
      );
      if (useStudio.getState().isCloseUp) this.#closeIn(this.#figure, bounds.max.y);
    }
  }

  /** `top` is the height of the crown, in model space. */
  #closeIn({ character, joints, space }: Figure, top: number) {
    const { parts, forward } = bodyIn(character.graph);
    if (!("head" in parts)) return;
    const height = Math.max(top - joints[parts.head].y, this.#size / 10);
    const middle = joints[parts.head].clone().addScaledVector(Object3D.DEFAULT_UP, 0.4 * height);
    // A clip may have turned the body away from the model's front.
    const side = ["Eye", "UpperArm"].find((part) => `left${part}` in parts && `right${part}` in parts);
    const front = side
      ? joints[parts[`left${side}`]].clone().sub(joints[parts[`right${side}`]]).cross(Object3D.DEFAULT_UP)
      : new Vector3();
    if (front.lengthSq() === 0) front.copy(forward);
    const { camera, orbit } = this.#viewpoint;
    camera.position.copy(space.localToWorld(middle.clone().addScaledVector(front.normalize(), 3.2 * height)));
    orbit.target.copy(space.localToWorld(middle));
    orbit.update();
  }

  /** Of the body, in model space. A crowd goes by its first character. */
  get #middle() {
    return this.#figure?.middle(this.#crowd?.pose) ?? new Vector3();
  }

  /** The point that the camera keeps up with. */
  #followed({ space }: Figure) {
    const drift = this.#leash.pull(this.#middle);
    return this.#crowd
      ? drift.add(this.#crowd.throng.center)
      : drift.applyQuaternion(space.quaternion).add(space.position);
  }

  get #size() {
    return useStudio.getState().size;
  }

  readonly #invalidate = () => {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    requestAnimationFrame(() => {
      this.#isWaiting = false;
      this.#draw();
    });
  };

  /** Copies what it needs at once, since the runtime's objects may be gone by the time that it draws. */
  #take(scene: Scene | undefined) {
    this.#scene = scene;
    if (this.#figure?.character !== scene?.character) {
      this.#figure?.removeFromParent().paint();
      if (this.#figure?.model !== scene?.model) disposeOfModel(this.#figure?.model);
      this.#figure = undefined;
      if (scene) this.#scenery.add((this.#figure = new Figure(scene.character, scene.model)));
      this.#figure?.space.add(this.#annotations);
    }
    this.#figure?.show(scene?.pose, scene?.curves);
    this.#props.show(scene?.world);
    this.#takeCrowd(scene?.throng);
    const subject = `${scene?.model?.uuid ?? scene?.character.graph.skeleton.fingerprint} ${useStudio.getState().name} ${scene?.throng?.width}`;
    if (subject !== this.#framed) this.frame();
    this.#framed = subject;
  }

  #takeCrowd(throng: Throng | undefined) {
    if (this.#crowd?.throng !== throng) {
      this.#crowd?.model?.removeFromParent().dispose();
      this.#crowd = throng && { throng };
      const figure = this.#figure;
      if (this.#crowd && throng && figure?.model && figure.meshes.length > 0) {
        figure.paint();
        this.#scenery.add(
          (this.#crowd.model = new CrowdModel(throng.graph, figure.model, throng.crowd.characters.size)),
        );
      }
    }
    if (this.#crowd) this.#crowd.pose = this.#crowd.throng.first.modelPose().slice();
    const model = this.#crowd?.model;
    if (throng && model && (model.visible = useStudio.getState().drawCrowd))
      model.show(throng.crowd.characters);
  }

  #draw() {
    const [figure, scene, viewpoint] = [this.#figure, this.#scene, this.#viewpoint];
    if (figure && scene) {
      figure.visible = !this.#crowd;
      // A clip that travels in its pose collides with nothing, and would carry the body into the stairs.
      this.#props.visible = figure.middle().setY(0).length() < Math.max(1, this.#size);
      if (player.driver.heldAt) viewpoint.wait(this.#followed(figure));
      else if (!viewpoint.follow(this.#followed(figure))) this.#invalidate();
      this.#annotations.draw(figure, scene);
      this.#props.uncover(figure.space.localToWorld(figure.middle()), viewpoint.camera.position);
    }
    const { target } = viewpoint.orbit;
    const center =
      this.#crowd || !figure ? target : figure.space.localToWorld(figure.middle()).setY(target.y);
    this.#scenery.surround(
      center,
      this.#size + 0.7 * (this.#crowd?.throng.width ?? 0),
      viewpoint.orbit.getDistance(),
    );
    this.#renderer.render(this.#scenery, viewpoint.camera);
  }
}
