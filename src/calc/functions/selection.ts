import type { Matrix } from "../values/matrix.ts";
import { type Criterion, type Key, keyOf } from "./criteria.ts";
import { firstWhere } from "./search.ts";
import { Tally } from "./tally.ts";

export interface Condition {
  readonly range: Matrix;
  readonly criterion: Criterion;
}

/** The cells that meet all conditions, and the tally of the values beside them. */
export interface Matches {
  readonly count: number;
  readonly tally: Tally;
}

const WORTH_INDEXING = 32;
const NO_MATCHES: Matches = { count: 0, tally: new Tally() };
const partitions = new WeakMap<Matrix, Partition | "seen once">();

/** All arrays must store the same size. Long ranges that are used again are indexed, so a table is read once, not once a formula. */
export function select(conditions: readonly Condition[], values: Matrix): Matches {
  const all = () => Array.from({ length: values.count }, (_, position) => position);
  if (values.count < WORTH_INDEXING) return matchesAmong(all(), conditions, values);
  const known = partitions.get(values);
  if (!known) {
    partitions.set(values, "seen once");
    return matchesAmong(all(), conditions, values);
  }
  let partition: Partition | undefined = known === "seen once" ? new Partition(all()) : known;
  partitions.set(values, partition);
  for (const { range, criterion } of conditions) {
    if (criterion.key !== undefined) partition = partition?.split(range).get(criterion.key);
  }
  const others = conditions.filter(({ criterion }) => criterion.key === undefined);
  return partition?.matches(others, values) ?? NO_MATCHES;
}

function matchesAmong(positions: Iterable<number>, conditions: readonly Condition[], values: Matrix): Matches {
  const tally = new Tally();
  let count = 0;
  for (const position of positions) {
    if (!conditions.every(({ range, criterion }) => criterion.test(range.values[position] ?? null))) continue;
    const times = values.weightAt(position);
    count += times;
    tally.add(values.values[position] ?? null, times);
  }
  return { count, tally };
}

/** Earlier answers, filed by range and criterion in turn. */
interface Answers {
  matches?: Matches;
  further?: WeakMap<Matrix, Map<Key, Answers>>;
}

/** The positions that have met some tests of equality. */
class Partition {
  private parts: WeakMap<Matrix, Map<Key, Partition>> | undefined;
  private orders: WeakMap<Matrix, Uint32Array> | undefined;
  private readonly answers: Answers = {};

  constructor(private readonly positions: number[]) {}

  split(range: Matrix): Map<Key, Partition> {
    this.parts ??= new WeakMap();
    const known = this.parts.get(range);
    if (known) return known;
    const parts = new Map<Key, Partition>();
    for (const position of this.positions) {
      const key = keyOf(range.values[position] ?? null);
      const part = parts.get(key);
      if (part) part.positions.push(position);
      else parts.set(key, new Partition([position]));
    }
    this.parts.set(range, parts);
    return parts;
  }

  matches(conditions: readonly Condition[], values: Matrix): Matches {
    const answers = conditions.reduce(answersFor, this.answers);
    answers.matches ??= matchesAmong(this.candidates(conditions), conditions, values);
    return answers.matches;
  }

  /** Narrows to the stretch between the limits on one range, such as a month's dates. */
  private candidates(conditions: readonly Condition[]): Iterable<number> {
    const range = conditions.find(({ criterion }) => criterion.bound)?.range;
    if (!range || this.positions.length < WORTH_INDEXING) return this.positions;
    let order = this.orderBy(range);
    for (const { range: tested, criterion } of conditions) {
      if (tested !== range || !criterion.bound) continue;
      const isLower = criterion.bound === "lower";
      const turn = firstWhere(order, (position) => criterion.test(range.values[position] ?? null) === isLower);
      order = isLower ? order.subarray(turn) : order.subarray(0, turn);
    }
    // In the sheet's order again, so that the sum rounds as Excel's does.
    return order.toSorted();
  }

  private orderBy(range: Matrix): Uint32Array {
    const { values } = range;
    this.orders ??= new WeakMap();
    const order =
      this.orders.get(range) ??
      Uint32Array.from(
        this.positions
          .filter((position) => typeof values[position] === "number")
          .sort((a, b) => Number(values[a]) - Number(values[b])),
      );
    this.orders.set(range, order);
    return order;
  }
}

function answersFor(answers: Answers, { range, criterion }: Condition): Answers {
  answers.further ??= new WeakMap();
  const byCriterion = answers.further.get(range) ?? new Map<Key, Answers>();
  const found = byCriterion.get(criterion.identity) ?? {};
  answers.further.set(range, byCriterion.set(criterion.identity, found));
  return found;
}
