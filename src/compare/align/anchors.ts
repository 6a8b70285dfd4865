import { maxBy } from "es-toolkit";
import { groupBy } from "../../base/lists.ts";
import { areStrangers, type Line, type Pair, similarity, tokenAt } from "./lines.ts";
import { isText, mix } from "./tokens.ts";

/** How alike two lines must be that share a label, or only a number. */
const LEAST = { labelled: 0.1, unlabelled: 0.5 };
const CANDIDATES = 3;
/** What sharing the key adds to two lines' similarity. */
const KEY = 0.25;

/** The lines whose key no other line of their version has. */
function uniquePairs(old: readonly Line[], now: readonly Line[], keyOf: (line: Line) => number | undefined): Pair[] {
  const others = groupBy(now, keyOf);
  return [...groupBy(old, keyOf)].flatMap(([key, [line, twin]]): Pair[] => {
    const [other, otherTwin] = others.get(key) ?? [];
    return key !== undefined && other && !twin && !otherTwin ? [[line, other]] : [];
  });
}

export function unpaired(old: readonly Line[], now: readonly Line[], pairs: readonly Pair[]): [Line[], Line[]] {
  const taken = new Set(pairs.flat());
  return [old.filter((line) => !taken.has(line)), now.filter((line) => !taken.has(line))];
}

interface Nomination {
  readonly pair: Pair;
  /** The crossing lines in which the two share a value that no other has. */
  readonly by: number[];
  isLabelled: boolean;
}

function nominations(old: readonly Line[], now: readonly Line[]): Nomination[] {
  const ownersIn = (lines: readonly Line[]) => {
    const owners = new Map<number, Line | null>();
    for (const line of lines)
      line.tokens.forEach((token, place) => {
        const key = mix(token, line.at[place] ?? 0);
        owners.set(key, owners.has(key) ? null : line);
      });
    return owners;
  };
  const [own, others] = [ownersIn(old), ownersIn(now)];
  return old.flatMap((line) => {
    const found = new Map<Line, Nomination>();
    line.tokens.forEach((token, place) => {
      const at = line.at[place] ?? 0;
      const other = own.get(mix(token, at)) === line && others.get(mix(token, at));
      if (!other) return;
      const nomination = found.get(other) ?? { pair: [line, other], by: [], isLabelled: false };
      nomination.by.push(at);
      nomination.isLabelled ||= isText(token);
      found.set(other, nomination);
    });
    const votes = ({ by, isLabelled }: Nomination) => by.length + Number(isLabelled) / 2;
    return [...found.values()].sort((a, b) => votes(b) - votes(a)).slice(0, CANDIDATES);
  });
}

/** The key is the crossing line whose values pair lines best, which running numbers do not once they are renumbered. */
function pairsByFoundKey(old: readonly Line[], now: readonly Line[]): Pair[] {
  const scored = nominations(old, now).map((one) => ({ ...one, score: similarity(...one.pair) }));
  const merits = new Map<number, number>();
  for (const { by, score } of scored) for (const at of by) merits.set(at, (merits.get(at) ?? 0) + score);
  const key = maxBy([...merits], ([, merit]) => merit)?.[0] ?? -1;
  const taken = new Set<Line>();
  return scored
    .filter(({ score, isLabelled }) => score >= (isLabelled ? LEAST.labelled : LEAST.unlabelled))
    .map(({ pair, by, score }) => ({ pair, score: score + (by.includes(key) ? KEY : 0) }))
    .sort((a, b) => b.score - a.score)
    .flatMap(({ pair }) => {
      if (pair.some((line) => taken.has(line))) return [];
      for (const line of pair) taken.add(line);
      return [pair];
    });
}

export const inOldOrder = (a: Pair, b: Pair): number => a[0].index - b[0].index;

/** The lines that can be told wherever they stand: by a given key, by all that they hold, or by a key that is found. */
export function anchorsOf(old: readonly Line[], now: readonly Line[], key?: number): Pair[] {
  const keyed = key === undefined ? [] : uniquePairs(old, now, (line) => tokenAt(line, key));
  const whole = uniquePairs(...unpaired(old, now, keyed), (line) => (line.at.length > 0 ? line.signature : undefined));
  const known = [...keyed, ...whole];
  const found = pairsByFoundKey(...unpaired(old, now, known));
  return [...known, ...found.filter((pair) => key === undefined || !areStrangers(...pair, key))].sort(inOldOrder);
}

/** The most pairs that are in the same order in both versions. A diff would take quadratic time on a sorted list. */
export function longestInOrder(pairs: readonly Pair[]): Pair[] {
  interface Link {
    readonly pair: Pair;
    readonly before: Link | undefined;
  }
  const ends: Link[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle]?.pair[1].index ?? 0) < pair[1].index) low = middle + 1;
      else high = middle;
    }
    ends[low] = { pair, before: ends[low - 1] };
  }
  const longest: Pair[] = [];
  for (let link = ends.at(-1); link; link = link.before) longest.push(link.pair);
  return longest.reverse();
}
