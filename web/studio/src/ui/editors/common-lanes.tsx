// The lanes that clips and montages both have.
import { Plus, X } from "lucide-react";
import { rounded, type Context } from "../../document/context";
import { newKeysAt } from "../../document/defaults";
import { listOf, objectOf, textOf, valueAt, type Change } from "../../document/json";
import { settingAt } from "../../document/places";
import { edit } from "../../project/project";
import type { Asset } from "../../store";
import { remove } from "../form/actions";
import { Menu } from "../form/Menu";
import { IconButton } from "../parts";
import { CurveView, keysOf } from "./CurveView";
import type { Clock, Lane, Mark } from "./Lanes";
import { selectPart } from "./surface";

export const contactPrefix = "contact/";

/** `now` gives the playhead's time, where new things go. */
export function eventLane(
  { json }: Context,
  asset: Asset,
  { duration }: Clock,
  now: () => number,
  fixed: Mark[] = [],
): Lane {
  const events = listOf(valueAt(json, [...asset, "events"])).map(objectOf);
  const add = (isSpan: boolean) => () => {
    const [path, length] = [[...asset, "events", events.length], isSpan ? duration / 5 : 0];
    const at = Math.floor(100 * Math.min(now(), duration - length)) / 100;
    edit([[path, isSpan ? { name: "span", at, until: rounded(at + length) } : { name: "event", at }]]);
    selectPart(path);
  };
  const marks = events.map(({ name, at, until }, i): Mark => {
    const path = [...asset, "events", i];
    const isSpan = Number(until) > Number(at);
    return {
      label: textOf(name),
      at: Number(at) || 0,
      until: isSpan ? Number(until) : undefined,
      path,
      move: (from, to): Change[] => [
        [[...path, "at"], from],
        [[...path, "until"], isSpan ? to : undefined],
      ],
    };
  });
  const items = [
    { text: "an event", choose: add(false) },
    { text: "a span", choose: add(true) },
  ];
  return {
    label: "Events",
    kind: "event",
    marks: [...marks, ...fixed],
    tools: <Menu icon={Plus} label="Add an event" items={items} />,
  };
}

export function curveLanes({ json }: Context, asset: Asset, clock: Clock): Lane[] {
  const curves = Object.entries(objectOf(valueAt(json, [...asset, "curves"])));
  return curves
    .filter(([name]) => asset[0] === "montages" || !name.startsWith(contactPrefix))
    .map(([name, curve]) => {
      const path = [...asset, "curves", name];
      return {
        label: name,
        kind: "curve",
        tools: (
          <IconButton
            icon={X}
            label={`Remove the curve ${name}`}
            onClick={() => {
              remove(path);
            }}
          />
        ),
        content: <CurveView keys={keysOf(curve, clock.duration)} path={path} clock={clock} />,
      };
    });
}

export function AddCurve({ context, asset, duration }: { context: Context; asset: Asset; duration: number }) {
  const path = [...asset, "curves"];
  const { picked, fresh = "curve" } = newKeysAt(context, path, settingAt(context.json, path).schema);
  const items = [fresh, ...picked.filter((name) => !name.startsWith(contactPrefix))].map((name) => ({
    text: name === fresh ? `new: ${name}` : name,
    choose() {
      edit([
        [
          [...path, name],
          [
            [0, 0],
            [rounded(duration / 2, 2), 1],
            [rounded(duration), 0],
          ],
        ],
      ]);
      selectPart([...path, name]);
    },
  }));
  return <Menu icon={Plus} label="Add a curve" text="Curve" items={items} />;
}
