// A condition as a row of simple tests, for building one with the mouse. What is not simple stays text.
export const comparisons = [">", ">=", "<", "<=", "==", "!="] as const;

export type Test =
  | { subject: string; comparison: string; number: number }
  | { subject: string; isNegated: boolean }
  | { text: string };

export interface Condition {
  joiner: "and" | "or";
  tests: Test[];
}

/** At the separators that are in no brackets or quotes. */
function split(formula: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of formula.matchAll(/'[^']*'|"[^"]*"|[\w.]+|&&|\|\||[()]/g)) {
    depth += Number(token === "(") - Number(token === ")");
    if (depth !== 0 || !separator.test(token)) continue;
    parts.push(formula.slice(start, index));
    start = index + token.length;
  }
  return [...parts, formula.slice(start)].map((part) => part.trim());
}

function testOf(text: string): Test {
  const compared = /^([a-z_][\w.]*) *([<>]=?|[=!]=) *(-?\d*\.?\d+)$/i.exec(text);
  if (compared) return { subject: compared[1], comparison: compared[2], number: Number(compared[3]) };
  const plain = /^(not +|! *)?([a-z_][\w.]*)$/i.exec(text);
  return plain ? { subject: plain[2], isNegated: Boolean(plain[1]) } : { text };
}

const [or, and] = [/^(or|\|\|)$/, /^(and|&&)$/];

export function readCondition(formula: string): Condition {
  if (formula.trim() === "") return { joiner: "and", tests: [] };
  const alternatives = split(formula, or);
  return alternatives.length > 1
    ? { joiner: "or", tests: alternatives.map(testOf) }
    : { joiner: "and", tests: split(formula, and).map(testOf) };
}

function textOfTest(test: Test) {
  if ("text" in test) return test.text;
  if ("comparison" in test) return `${test.subject} ${test.comparison} ${test.number}`;
  return test.isNegated ? `not ${test.subject}` : test.subject;
}

export const writeCondition = ({ joiner, tests }: Condition): string =>
  tests.map(textOfTest).join(` ${joiner} `);
