// Clicking a bone, dragging the character, and driving it with the keys.
import { Line3, Vector3 } from "three";
import { runSpeed, walkSpeed } from "../play/driver";
import { player } from "../play/player";
import { useStudio } from "../store";
import type { Figure } from "./figure";
import { isShown } from "./layers";
import type { Viewpoint } from "./viewpoint";

const clickPixels = 4;
const reachPixels = 10;

/** The joint under the pointer, or else the bone whose line to a child is nearest. */
function nearestBone(figure: Figure, viewpoint: Viewpoint, { offsetX, offsetY }: MouseEvent) {
  const { bones, skins } = figure.character.graph.skeleton;
  const pointer = new Vector3(offsetX, offsetY);
  const points = figure.joints.map((joint) =>
    viewpoint.toScreen(figure.space.localToWorld(joint.clone())).setZ(0),
  );
  const skinned = new Set(skins.flatMap((skin) => skin.joints));
  const candidates = bones
    .flatMap(({ parent }, bone) => {
      const joint = { bone, pixels: pointer.distanceTo(points[bone]) - clickPixels };
      if (parent < 0 || points[parent].equals(points[bone])) return [joint];
      const onLine = new Line3(points[parent], points[bone]).closestPointToPoint(
        pointer,
        true,
        new Vector3(),
      );
      return [joint, { bone: parent, pixels: pointer.distanceTo(onLine) }];
    })
    .filter(({ bone }) => skinned.size === 0 || skinned.has(bone));
  return candidates.reduce((best, other) => (other.pixels < best.pixels ? other : best));
}

/** `canvas` must be the only child of its parent, which hears of a press before the orbit camera does. */
export function listenToPointer(
  canvas: HTMLElement,
  viewpoint: Viewpoint,
  shown: () => Figure | undefined,
): void {
  const press = (down: PointerEvent) => {
    const figure = shown();
    if (!figure || down.button !== 0) return;
    const nearest = nearestBone(figure, viewpoint, down);
    const showsBones = isShown(useStudio.getState(), "skeleton") || figure.meshes.length === 0;
    const origin = figure.space.position.clone();
    const onMesh = viewpoint.rayAt(down).intersectObjects(figure.meshes, false).at(0);
    const onBone = showsBones && nearest.pixels < reachPixels;
    const held = onMesh?.point ?? (onBone ? origin : undefined);
    const bone = onBone ? nearest.bone : onMesh && figure.boneAt(onMesh);
    let moved = false;
    viewpoint.orbit.enabled = !held;
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (move) => {
      moved ||= Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) > clickPixels;
      if (!moved || !held) return;
      const shift = viewpoint.pointFacing(move, held).sub(viewpoint.pointFacing(down, held));
      const away = shift.y + shift.dot(viewpoint.alongGround(0, 1));
      player.driver.heldAt = viewpoint.alongGround(shift.dot(viewpoint.alongGround(1, 0)), away).add(origin);
      player.wake();
    };
    canvas.onlostpointercapture = () => {
      if (!moved) useStudio.setState({ bone });
      [canvas.onpointermove, canvas.onlostpointercapture, player.driver.heldAt] = [null, null, undefined];
      viewpoint.orbit.enabled = true;
      player.wake();
    };
  };
  canvas.parentElement?.addEventListener("pointerdown", press, { capture: true });
}

export const isTyping = ({ target }: Event): boolean =>
  target instanceof Element && target.matches("textarea, select, input:not([type=range], [type=checkbox])");

export function listenToKeys(viewpoint: Viewpoint): void {
  const held = new Set<string>();
  const steer = (running: boolean) => {
    const axis = (plus: string, minus: string) => Number(held.has(plus)) - Number(held.has(minus));
    const heading = viewpoint.alongGround(axis("KeyD", "KeyA"), axis("KeyW", "KeyS"));
    player.driver.keys.copy(heading).setLength(running ? runSpeed : walkSpeed);
    if (player.driver.isActive) player.wake();
  };
  addEventListener("keydown", (event) => {
    if (!isTyping(event) && !event.ctrlKey && !event.metaKey) held.add(event.code);
    steer(event.shiftKey);
  });
  addEventListener("keyup", (event) => {
    held.delete(event.code);
    steer(event.shiftKey);
  });
  addEventListener("blur", () => {
    held.clear();
    steer(false);
  });
}
