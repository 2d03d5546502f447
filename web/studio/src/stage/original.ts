// A retargeted clip's source, as a figure that plays beside the character.
import { Pose, toModelSpace, type Graph } from "lissom";
import type { Take } from "lissom/authoring";
import { Group, SkinnedMesh, Vector3, type Bone } from "three";
import { fileNameOf } from "../project/paths";
import { project } from "../project/project";
import { messageOf } from "../store";
import { disposeOfModel, type Figure } from "./figure";
import type { Handle } from "./handles";
import { makeMannequin } from "./mannequin";
import { bodyIn } from "./marks";
import type { Moment } from "./playing";

const up = new Vector3(0, 1, 0);

const lengthOf = (points: Vector3[]) =>
  points.reduce((sum, point, i) => sum + point.distanceTo(points[Math.max(0, i - 1)]), 0);
const meanOf = (points: Vector3[]) =>
  points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
const yawOf = ({ x, z }: { x: number; z: number }) => Math.atan2(x, z);

class Performer extends Group {
  readonly label: string;
  readonly #take: Take;
  readonly #source: NonNullable<Take["source"]>;
  /** The source's bone for each of the character's that has one. */
  readonly #partners: Map<number, number>;
  #bones: Bone[] = [];

  constructor(graph: Graph, take: Take, source: NonNullable<Take["source"]>) {
    super();
    [this.#take, this.#source, this.label] = [take, source, fileNameOf(source.file)];
    this.#partners = new Map(
      source.pairs.map((pair) => [graph.skeleton.find(pair.target), source.skeleton.find(pair.source)]),
    );
    this.add(makeMannequin(source.skeleton.bones)).traverse((mesh) => {
      if (!(mesh instanceof SkinnedMesh)) return;
      this.#bones = mesh.skeleton.bones;
      Object.assign(mesh, { castShadow: true, frustumCulled: false });
    });
  }

  /**
   * At the character's size, turned as its hips are, and `aside` from them, since the result may have been centred or
   * made in place. Returns the point above it, in the character's model space.
   */
  show({ character, joints }: Figure, { time, isMirrored }: Moment, aside: Vector3) {
    const own = this.#pose(this.#take.kept.from + time);
    if (isMirrored) for (const point of own) point.x = -point.x;
    const { parts, twins } = bodyIn(character.graph);
    const partnerOf = (bone: number) => this.#partners.get(isMirrored ? twins[bone] : bone) ?? -1;
    const both = (bones: number[]) =>
      bones.every((bone) => partnerOf(bone) >= 0)
        ? [bones.map((bone) => joints[bone]), bones.map((bone) => own[partnerOf(bone)])]
        : undefined;
    const all = both([...this.#partners.keys()].filter((bone) => partnerOf(bone) >= 0)) ?? [[], []];
    const hips = both([parts.leftUpperLeg, parts.rightUpperLeg]);
    const [result, source] = (both([parts.leftUpperLeg, parts.leftLowerLeg, parts.leftFoot]) ?? all).map(
      lengthOf,
    );
    const scale = result / source || 1;
    const [to, from] = hips
      ? hips.map(([left, right]) => yawOf(left.clone().sub(right)))
      : [character.graph.skeleton, this.#source.skeleton].map(({ forward }) => yawOf(forward));
    const [middle, ownMiddle] = (hips ?? all).map(meanOf);
    this.scale.set(isMirrored ? -scale : scale, scale, scale);
    this.quaternion.setFromAxisAngle(up, to - from);
    const place = middle.add(aside);
    this.position.copy(place).sub(ownMiddle.multiplyScalar(scale).applyQuaternion(this.quaternion)).setY(0);
    return place.setY(scale * Math.max(...all[1].map(({ y }) => y)));
  }

  override dispose() {
    disposeOfModel(this);
    this.#take.dispose();
  }

  /** Returns where its joints are. */
  #pose(time: number) {
    const pose = Pose.create(this.#source.skeleton);
    this.#source.clip.sample(time, pose);
    const [locals, matrices] = [pose.get(), toModelSpace(pose)];
    pose.dispose();
    for (const [i, bone] of this.#bones.entries()) {
      bone.position.copy(locals[i].translation);
      bone.quaternion.copy(locals[i].rotation);
      bone.scale.copy(locals[i].scale);
    }
    return locals.map(
      (_, i) => new Vector3(matrices[12 * i + 3], matrices[12 * i + 7], matrices[12 * i + 11]),
    );
  }
}

/** It reads each clip's source when that is first wanted, and calls `onReady`. */
export class Original extends Group {
  readonly #onReady: () => void;
  /** Or why there is none. */
  readonly #performers = new Map<string, Performer | string>();
  #graph: Graph | undefined;
  #isReading = false;

  constructor(onReady: () => void) {
    super();
    this.#onReady = onReady;
  }

  /** Returns its label. Without a moment it shows nothing. */
  show(figure: Figure, moment: Moment | undefined, aside: Vector3, size: number): Handle[] {
    const { graph } = figure.character;
    this.clear();
    if (graph !== this.#graph) {
      for (const one of this.#performers.values()) if (one instanceof Performer) one.dispose();
      this.#performers.clear();
      this.#graph = graph;
    }
    if (!moment) return [];
    const performer = this.#performers.get(moment.clip);
    if (performer === undefined) void this.#read(graph, moment.clip);
    const isShown = performer instanceof Performer;
    const at = isShown ? performer.show(figure, moment, aside) : figure.middle().add(aside);
    if (isShown) this.add(performer);
    at.y += isShown ? size / 7 : 0;
    const text = isShown ? performer.label : (performer ?? `Reading the source of ${moment.clip}`);
    return [{ title: "Source", className: "label", text, at: figure.space.localToWorld(at) }];
  }

  async #read(graph: Graph, clip: string) {
    const open = project();
    if (this.#isReading || !open) return;
    this.#isReading = true;
    let performer: Performer | string = `${clip} is not retargeted`;
    try {
      const take = await open.loader.take(open.main.text, clip);
      if (take.source && !graph.disposed) performer = new Performer(graph, take, take.source);
      else take.dispose();
    } catch (failure) {
      performer = messageOf(failure);
    }
    if (graph === this.#graph) this.#performers.set(clip, performer);
    else if (performer instanceof Performer) performer.dispose();
    this.#isReading = false;
    this.#onReady();
  }
}
