// A gamepad drives the character as the keys do. The numbers are those of the standard layout.
import { MathUtils, Vector3 } from "three";
import { runSpeed, walkSpeed } from "../play/driver";
import { player } from "../play/player";
import type { Input } from "../play/recording";
import { useStudio } from "../store";
import type { Viewpoint } from "./viewpoint";

const deadZone = 0.2;
const [faceButtons, rightTrigger, start] = [4, 7, 9];

/** What A, B, X and Y do: the graph's triggers, and then its montages. */
function actions(): Input[] {
  const { parameters = [], montages = [] } = useStudio.getState().graph ?? {};
  const triggers = parameters.filter(({ type }) => type === "trigger");
  return [...triggers.map(({ name }) => ({ set: { [name]: true } })), ...montages.map((play) => ({ play }))];
}

export function listenToGamepad(viewpoint: Viewpoint): void {
  let held: boolean[] = [];
  let request = 0;
  const tilt = (right = 0, down = 0) => {
    const length = MathUtils.inverseLerp(deadZone, 1, Math.min(1, Math.hypot(right, down)));
    return length > 0 ? viewpoint.alongGround(right, -down).setLength(length) : new Vector3();
  };
  const poll = () => {
    const pad = navigator.getGamepads().find((one) => one?.connected);
    const { axes = [], buttons = [] } = pad ?? {};
    const { driver } = player;
    const topSpeed = MathUtils.lerp(walkSpeed, runSpeed, buttons.at(rightTrigger)?.value ?? 0);
    driver.stick.copy(tilt(axes[0], axes[1])).multiplyScalar(topSpeed);
    // On other layouts these axes may be triggers, which rest at -1.
    driver.facing.copy(pad?.mapping === "standard" ? tilt(axes[2], axes[3]).normalize() : new Vector3());
    const isFresh = (button: number) => buttons.at(button)?.pressed && !held[button];
    for (const [button, input] of actions().slice(0, faceButtons).entries())
      if (isFresh(button)) player.give(input);
    if (isFresh(start)) useStudio.setState(({ playing }) => ({ playing: !playing }));
    held = buttons.map(({ pressed }) => pressed);
    if (driver.isActive) player.wake();
    if (!!pad !== useStudio.getState().hasGamepad) useStudio.setState({ hasGamepad: !!pad });
    cancelAnimationFrame(request);
    if (pad) request = requestAnimationFrame(poll);
  };
  // Some browsers have gamepads only on a secure page.
  if (!("getGamepads" in navigator)) return;
  for (const event of ["gamepadconnected", "gamepaddisconnected"]) addEventListener(event, poll);
  poll();
}
