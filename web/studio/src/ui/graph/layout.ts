// Places for cards that have none. Poses flow from left to right, and a node's inputs lie in the order of its ports.
import { OUTPUT, type Position, type Positions } from "../../document/positions.js";
import { portHeight, titleMiddle, type Card } from "./cards.js";

export const gaps = { x: 32, y: 12 };

/** A small graph is packed, to fit a low panel. In a larger one each card lies level with its first input. */
const mostPacked = 30;

const sourcesOf = ({ ports }: Card) => ports.flatMap(({ source }) => source ?? []);

/** How many links lie between each card and the farthest that it feeds. A loop is cut where it closes. */
function columnsOf(cards: Map<string, Card>): Map<string, number> {
  const users = new Map([...cards.keys()].map((name) => [name, 0]));
  for (const source of [...cards.values()].flatMap(sourcesOf))
    users.set(source, (users.get(source) ?? 0) + 1);
  // What feeds nothing goes one short of the output.
  const columns = new Map([...cards.keys()].map((name) => [name, name === OUTPUT ? 0 : 1]));
  const ready = [...cards.values()].filter(({ name }) => users.get(name) === 0);
  for (const card of ready)
    for (const source of sourcesOf(card)) {
      columns.set(source, Math.max(columns.get(source) ?? 0, (columns.get(card.name) ?? 0) + 1));
      users.set(source, (users.get(source) ?? 0) - 1);
      const next = cards.get(source);
      if (next && users.get(source) === 0) ready.push(next);
    }
  return columns;
}

/** Lays out all the cards afresh. The chain of first inputs runs straight along the top. */
export function tidy(list: Card[]): Positions {
  const cards = new Map(list.map((card) => [card.name, card]));
  const columns = columnsOf(cards);
  const columnOf = ({ name }: Card) => columns.get(name) ?? 0;
  const widths = new Array<number>(list.length + 1).fill(0);
  for (const card of list) widths[columnOf(card)] = Math.max(widths[columnOf(card)], card.width);
  const rights = [0];
  for (const width of widths) rights.push(rights[rights.length - 1] - (width && width + gaps.x));
  const bottoms = widths.map(() => 0);

  const positions: Positions = new Map();
  const roomForInputs = (card: Card) => {
    let y = 0;
    for (let last = card, input; (input = cards.get(sourcesOf(last)[0])); last = input) {
      if (positions.has(input.name) || columnOf(input) <= columnOf(last)) break;
      y = Math.max(y, bottoms[columnOf(input)]);
    }
    return y;
  };
  const roots = list.toSorted((a, b) => columnOf(a) - columnOf(b));
  const waiting = roots.reverse().map((card) => ({ card, top: 0, from: columnOf(card) }));
  for (let next; (next = waiting.pop());) {
    const { card, top, from } = next;
    if (positions.has(card.name)) continue;
    const column = columnOf(card);
    const y = Math.max(top, bottoms[column], list.length > mostPacked ? roomForInputs(card) : 0);
    positions.set(card.name, [rights[column] - rights[rights.length - 1] - card.width, y]);
    bottoms[column] = y + card.height + gaps.y;
    // The columns that its link crosses leave a lane for it.
    for (let crossed = from + 1; crossed < column; ++crossed)
      bottoms[crossed] = Math.max(bottoms[crossed], y + 4 * titleMiddle);
    for (const [i, { source = "" }] of [...card.ports.entries()].reverse()) {
      const input = cards.get(source);
      const below = i === 0 ? 0 : Math.round(portHeight(card, i) - titleMiddle);
      if (input) waiting.push({ card: input, top: y + below, from: column });
    }
  }
  return positions;
}

/** The first place from `wanted` down at which a card covers no other. */
export function freePlace(card: Card, [x, y]: Position, cards: Card[], positions: Positions): Position {
  const inColumn = cards
    .flatMap(({ name, width, height }) => {
      const [left, top] = positions.get(name) ?? [Infinity, 0];
      return left < x + card.width + gaps.y && x < left + width + gaps.y ? [{ top, height }] : [];
    })
    .sort((a, b) => a.top - b.top);
  for (const { top, height } of inColumn)
    if (top < y + card.height + gaps.y && y < top + height + gaps.y) y = top + height + gaps.y;
  return [x, y];
}

/** A card that another covers, perhaps by having grown, moves down. */
function separate(cards: Card[], positions: Positions): void {
  const boxes = cards.flatMap(({ name, width, height }) => {
    const position = positions.get(name);
    return position ? [{ name, x: position[0], y: position[1], width, height }] : [];
  });
  let above: typeof boxes = [];
  for (const box of boxes.sort((a, b) => a.y - b.y)) {
    above = above.filter(({ y, height }) => y + height > box.y);
    for (const { x, y, width, height } of above)
      if (x < box.x + box.width && box.x < x + width && y + height > box.y) box.y = y + height + gaps.y;
    positions.set(box.name, [box.x, box.y]);
    above.push(box);
  }
}

/** The kept places, and for each card without one a free place beside what it is linked to. */
export function arrange(cards: Card[], kept: Positions): Positions {
  const names = new Set(cards.map(({ name }) => name));
  const positions = new Map([...kept].filter(([name]) => names.has(name)));
  separate(cards, positions);
  if (positions.size < cards.length / 2) return new Map([...tidyBelow(cards, positions), ...positions]);
  for (const card of cards.toReversed().filter(({ name }) => !positions.has(name))) {
    const source = cards.find(({ name }) => positions.has(name) && sourcesOf(card).includes(name));
    const user = cards.find((other) => positions.has(other.name) && sourcesOf(other).includes(card.name));
    const [x, y] = positions.get((source ?? user)?.name ?? OUTPUT) ?? [0, 0];
    const left = source ? x + source.width + gaps.x : x - card.width - gaps.x;
    positions.set(card.name, freePlace(card, [left, y], cards, positions));
  }
  return positions;
}

/** A tidy layout that keeps clear of the few cards that have a place. */
function tidyBelow(cards: Card[], placed: Positions): Positions {
  const bottoms = cards.map(({ name, height }) => (placed.get(name)?.[1] ?? -Infinity) + height + gaps.y);
  const top = Math.max(0, ...bottoms);
  return new Map([...tidy(cards)].map(([name, [x, y]]) => [name, [x, y + top]]));
}
