// Why the motion matcher plays the frame that it does.
import type { NodeTrace } from "lissom";
import { useLive } from "../store";
import { counted } from "../words";

const candidates = ["chosen", "previous", "second", "third"];
const parts = [
  ["path", /^cost\/trajectory$/],
  ["facing", /^cost\/facing$/],
  ["pose", /^cost\/.*\/position$/],
  ["motion", /^cost\/.*\/velocity$/],
  ["bias", /^cost\/bias$/],
] as const;

function frameOf({ facts }: NodeTrace, role = "") {
  const mirrored = facts.get(`${role}mirrored`) === 1 ? " ⇄" : "";
  return `${String(facts.get(`${role}clip`))}${mirrored} ${Number(facts.get(`${role}time`)).toFixed(1)} s`;
}

export function Costs() {
  const trace = useLive(({ traces }) =>
    [...traces.values()]
      .filter(({ type }) => type === "motion_matching")
      .sort((a, b) => b.weight - a.weight)
      .at(0),
  );
  if (!trace) return null;
  const { facts } = trace;
  const costs = parts
    .map(([name, keys]) => {
      const own = [...facts].filter(([key]) => keys.test(key));
      const title = own.map(([key, value]) => `${key}: ${Number(value).toFixed(2)}`).join("\n");
      return { name, title, cost: own.reduce((sum, [, value]) => sum + Number(value), 0) };
    })
    .filter(({ name, cost }) => name !== "bias" || cost !== 0);
  return (
    <section className="card costs" aria-label="Matching costs">
      <h2 title="The frame that plays; ⇄ is a mirror image">{frameOf(trace)}</h2>
      <small>
        Last search: {facts.get("cause")} · {counted(Number(facts.get("jumps")), "jump")}
      </small>
      <table>
        <tbody>
          {candidates
            .filter((role) => facts.has(`${role}/cost`))
            .map((role) => (
              <tr key={role} className={role} aria-label={role} title={frameOf(trace, `${role}/`)}>
                <th>{role}</th>
                <td>{frameOf(trace, `${role}/`)}</td>
                <td>{Number(facts.get(`${role}/cost`)).toFixed(2)}</td>
              </tr>
            ))}
        </tbody>
      </table>
      <div className="shares">
        {costs.map(({ name, cost }) => (
          <div key={name} className={name} style={{ flex: `${1000 * Math.max(0, cost)} 0 0` }} />
        ))}
      </div>
      <ul>
        {costs.map(({ name, title, cost }) => (
          <li key={name} className={name} title={title}>
            {name} <output aria-live="off">{cost.toFixed(2)}</output>
          </li>
        ))}
      </ul>
    </section>
  );
}
