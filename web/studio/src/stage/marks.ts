// What no node reports: foot contacts, warp targets and the world's colliders, as lines in model space.
import { bodyOf, clipFacts, type WarpTarget } from "lissom/authoring";
import { Box3, Quaternion, Vector3 } from "three";
import type { Scene } from "../play/player";
import type { Figure } from "./figure";
import { colors, drawArrow, drawBox, drawCapsule, drawPlane, drawRing } from "./overlays";
import { momentOf, remembered } from "./playing";
import { facingReach } from "./targets";
import type { Wires } from "./wires";

export const bodyIn = remembered(bodyOf);
const contactsIn = remembered((graph, clip) => clipFacts(graph, clip).contacts);

/** By the graph's contact curves, or without them by the motion of the clip that shows most. */
function plantedFeet(scene: Scene) {
  const { graph } = scene.character;
  const { feet } = bodyIn(graph);
  const curves = feet.map(({ curve }) => graph.curves.indexOf(curve));
  if (!scene.pose && curves.some((curve) => curve >= 0))
    return feet.filter((_, i) => scene.character.curves()[curves[i]] > 0.5);
  const moment = momentOf(scene);
  const down = (moment ? contactsIn(graph, moment.clip) : []).filter(({ spans }) =>
    spans.some(([from, to]) => moment && from <= moment.time && moment.time <= to),
  );
  return feet.filter(({ ankle }) => down.some(({ bone }) => bone === ankle));
}

export function drawContacts(wires: Wires, scene: Scene, { joints }: Figure, size: number): void {
  wires.color.set(colors.contact);
  wires.opacity = 0.9;
  for (const { ankle, toe } of plantedFeet(scene)) {
    const [heel, ball] = [joints[ankle], joints[toe < 0 ? ankle : toe]];
    const middle = heel.clone().lerp(ball, 0.6);
    drawRing(wires, middle.setY(Math.min(heel.y, ball.y) - size / 100), size / 13);
  }
}

/** While a montage plays, a line leads to where its window will leave the character. */
export function drawWarps(
  wires: Wires,
  warps: WarpTarget[],
  { space, character }: Figure,
  size: number,
): void {
  const toModel = space.quaternion.clone().invert();
  wires.color.set(colors.warp);
  for (const { montage, until, target, facing } of warps) {
    const { playing, time } = character.montage(montage);
    const isAhead = playing && time < until;
    wires.opacity = isAhead ? 1 : 0.6;
    if (isAhead) {
      const end = new Vector3().copy(character.remainingMotion(montage, { until }).translation);
      drawArrow(wires, new Vector3(), end, size / 20);
    }
    if (!target) continue;
    const at = space.worldToLocal(new Vector3().copy(target));
    drawRing(wires, at, size / 16);
    wires.line(at, at.clone().setY(-space.position.y));
    if (!facing) continue;
    const ahead = new Vector3().copy(facing).applyQuaternion(toModel).setLength(facingReach(size));
    drawArrow(wires, at, ahead.add(at), size / 25);
  }
}

/** Only those that are within the character's reach. */
export function drawWorld(wires: Wires, { world }: Scene, { space }: Figure, size: number): void {
  const { planes = [], spheres = [], boxes = [] } = world ?? {};
  const toModel = new Quaternion().copy(space.quaternion).invert();
  const local = (point: number[]) => space.worldToLocal(new Vector3(...point));
  wires.color.set(colors.world);
  wires.opacity = 0.6;
  for (const { point, normal } of planes) {
    const under = [space.position.x, point[1], space.position.z];
    drawPlane(wires, local(under), new Vector3(...normal).applyQuaternion(toModel), 3 * size);
  }
  for (const { center, radius } of spheres) drawCapsule(wires, local(center), local(center), radius);
  for (const { center, size: edges } of boxes) {
    const box = new Box3().setFromCenterAndSize(new Vector3(...center), new Vector3(...edges));
    if (box.distanceToPoint(space.position) < size / 2)
      drawBox(wires, local(center), new Vector3(...edges), toModel);
  }
}
