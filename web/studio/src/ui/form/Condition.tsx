// A condition as rows that are picked, under the formula that they make.
import { Plus, X } from "lucide-react";
import {
  comparisons,
  readCondition,
  writeCondition,
  type Condition as Tests,
  type Test,
} from "../../document/condition";
import { parametersOf, unusedName, wordFor } from "../../document/context";
import { textOf, valueAt, type Change, type Json, type Path } from "../../document/json";
import { edit } from "../../project/project";
import { IconButton, Select } from "../parts";
import { useContext } from "./actions";
import { Menu, type Item } from "./Menu";
import { NumberInput } from "./numbers";

const clocks: Record<string, Test> = {
  "state.remaining": { subject: "state.remaining", comparison: "<", number: 0.2 },
  "state.time": { subject: "state.time", comparison: ">", number: 1 },
};
const newParameters: [kind: string, value: Json][] = [
  ["trigger", "trigger"],
  ["flag", false],
  ["number", 0],
];

export function Condition({ path, value }: { path: Path; value: Json | undefined }) {
  const context = useContext();
  const parameters = parametersOf(context);
  const condition = readCondition(
    typeof value === "string" ? value : value === false || value === 0 ? "false" : "",
  );
  const { joiner, tests } = condition;
  const write = (changed: Partial<Tests>, first: Change[] = [], gesture?: string) => {
    edit([...first, [path, writeCondition({ ...condition, ...changed }) || undefined]], gesture);
  };
  const testOn = (subject: string, isNumber: boolean): Test =>
    isNumber ? { subject, comparison: ">", number: 0.5 } : { subject, isNegated: false };
  const known = new Map<string, Test>([
    ...[...parameters]
      .filter(([, kind]) => newParameters.some(([simple]) => simple === kind))
      .map(([name, kind]) => [name, testOn(name, kind === "number")] as const),
    ...(path[2] === "transitions" ? Object.entries(clocks) : []),
  ]);
  const fresh = unusedName(
    wordFor(textOf(valueAt(context.json, [...path.slice(0, -1), "to"])) || String(path[1])),
    [...parameters.keys(), "state", "not", "and", "or", "true", "false"],
  );
  const made = new Map(
    newParameters.map(([kind, first]) => [`new ${kind}`, { test: testOn(fresh, kind === "number"), first }]),
  );
  const subjects = [...known.keys(), ...made.keys()];
  const choose = (index: number, subject: string) => {
    const [test, first] = [known.get(subject) ?? made.get(subject)?.test, made.get(subject)?.first];
    if (test)
      write(
        { tests: tests.toSpliced(index, 1, test) },
        first === undefined ? [] : [[["parameters", fresh], first]],
      );
  };
  const more = subjects.map((text): Item => ({
    text,
    choose: () => {
      choose(tests.length, text);
    },
  }));
  return (
    <div className="condition" role="group" aria-label="Condition">
      {tests.map((test, i) => {
        const change = (to: Test, gesture?: string) => {
          write({ tests: tests.with(i, to) }, [], gesture);
        };
        return (
          <div key={i} className="row">
            {i === 0 ? (
              <span className="joiner">if</span>
            ) : (
              <button
                className="joiner"
                title="All of them, or any"
                onClick={() => {
                  write({ joiner: joiner === "and" ? "or" : "and" });
                }}
              >
                {joiner}
              </button>
            )}
            {"text" in test ? (
              <code title={test.text}>{test.text}</code>
            ) : (
              <Select
                label={`Test ${i + 1}`}
                value={test.subject}
                options={subjects}
                onChange={(subject) => {
                  choose(i, subject);
                }}
              />
            )}
            {"isNegated" in test && (
              <Select
                label={`Comparison ${i + 1}`}
                className="sense"
                value={test.isNegated ? "is off" : "is on"}
                options={["is on", "is off"]}
                onChange={(sense) => {
                  change({ ...test, isNegated: sense === "is off" });
                }}
              />
            )}
            {"comparison" in test && (
              <>
                <Select
                  label={`Comparison ${i + 1}`}
                  className="comparison"
                  value={test.comparison}
                  options={comparisons}
                  onChange={(comparison) => {
                    change({ ...test, comparison });
                  }}
                />
                <NumberInput
                  label={`number ${i + 1}`}
                  value={test.number}
                  onChange={(number) => {
                    change({ ...test, number }, `${path.join()},${i}`);
                  }}
                />
              </>
            )}
            <IconButton
              icon={X}
              label={`Remove test ${i + 1}`}
              className="icon remove"
              onClick={() => {
                write({ tests: tests.toSpliced(i, 1) });
              }}
            />
          </div>
        );
      })}
      <Menu
        icon={Plus}
        label="Add a test"
        text={tests.length === 0 ? "Always. Add a test" : "Add a test"}
        items={more}
      />
    </div>
  );
}
