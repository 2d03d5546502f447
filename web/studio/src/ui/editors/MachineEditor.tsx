// A state machine: its chart, and beside it the transitions in the order in which they are tried.
import { ArrowDown, ArrowUp, LayoutGrid, Plus } from "lucide-react";
import { clipsOf, namesAt } from "../../document/choices";
import {
  inline,
  listOf,
  moveItem,
  objectOf,
  textOf,
  valueAt,
  type Json,
  type Path,
} from "../../document/json";
import { addState, anyState, poseOf, sourcesOf, type StateSource } from "../../document/machine";
import { isSamePath } from "../../document/places";
import { nodeOf } from "../../document/recipes";
import { UNWIRED } from "../../document/wiring";
import { edit } from "../../project/project";
import { useStudio } from "../../store";
import { currentContext, reasonOf, useContext } from "../form/actions";
import { Menu, type Item } from "../form/Menu";
import { useSeverity } from "../form/Problems";
import { IconButton } from "../parts";
import { Chart } from "./Chart";
import { addPart, selectPart, surface, takesClips } from "./surface";

function TransitionRow({ path, index, all }: { path: Path; index: number; all: Json[] }) {
  const part = useStudio((state) => state.part) ?? [];
  const own = [...path, index];
  const { to, when } = objectOf(all[index]);
  const sources = sourcesOf(all[index]);
  const state = part[2] === "states" ? String(part[3]) : undefined;
  const leaves =
    state === undefined || sources.includes(state) || (sources.includes(anyState) && to !== state);
  const move = (place: number) => () => {
    edit([moveItem(own, place)]);
    selectPart([...path, place]);
  };
  return (
    <li data-dim={!leaves} data-severity={useSeverity(own)}>
      <button
        aria-pressed={isSamePath(part, own)}
        title={textOf(when)}
        onClick={() => {
          selectPart(own);
        }}
      >
        <b>{index + 1}</b>
        <span className="ends">
          <span>{sources.map((name) => (name === anyState ? "any" : name)).join(", ")}</span>{" "}
          <span>→ {textOf(to)}</span>
        </span>
        <code>{when === undefined ? "always" : textOf(when) || inline(when)}</code>
      </button>
      <IconButton
        icon={ArrowUp}
        label={`Try transition ${index + 1} sooner`}
        disabled={index === 0}
        onClick={move(index - 1)}
      />
      <IconButton
        icon={ArrowDown}
        label={`Try transition ${index + 1} later`}
        disabled={index === all.length - 1}
        onClick={move(index + 1)}
      />
    </li>
  );
}

export function MachineEditor({ name }: { name: string }) {
  const context = useContext();
  const machine = nodeOf(context.json, name);
  const transitions = listOf(machine.transitions);
  const states = ["nodes", name, "states"];
  const layout = ["layout", "states", name];
  const add = (source: StateSource) => {
    addPart(states, addState(currentContext(), name, source));
  };
  const item = (group: string, text: string, source: StateSource): Item => ({
    group,
    text,
    choose: () => {
      add(source);
    },
  });
  const shown = [UNWIRED, ...Object.values(objectOf(machine.states)).map(poseOf)];
  const nodes =
    namesAt(context, [...states, ""], "node")?.names.filter((node) => !shown.includes(node)) ?? [];
  const sources = [
    {
      ...item("New", "a blend space", "blend_space"),
      reason: reasonOf(addState(context, name, "blend_space")),
    },
    item("New", "a conduit", "conduit"),
    ...clipsOf(context).map((clip) => item("From a clip", clip, { clip })),
    ...nodes.map((node) => item("From a node", `node ${node}`, { node })),
  ];
  return (
    <>
      <div className="column">
        <div className="tools">
          <Menu icon={Plus} label="Add a state" text="Add a state" items={sources} />
          <IconButton
            icon={LayoutGrid}
            label="Arrange the states"
            disabled={valueAt(context.json, layout) === undefined}
            onClick={() => {
              edit([[layout]]);
            }}
          />
          <small>Drag from a state’s dot to another state to make a transition.</small>
        </div>
        <div
          className="surface"
          {...surface}
          {...takesClips((clip) => {
            add({ clip });
          })}
        >
          <Chart name={name} />
        </div>
      </div>
      <div className="column order" onKeyDown={surface.onKeyDown}>
        <h2>
          Transitions <small>The first that is open is taken.</small>
        </h2>
        <ol className="scroll" aria-label="Transitions">
          {transitions.map((_, index) => (
            <TransitionRow
              key={index}
              path={["nodes", name, "transitions"]}
              index={index}
              all={transitions}
            />
          ))}
        </ol>
      </div>
    </>
  );
}
