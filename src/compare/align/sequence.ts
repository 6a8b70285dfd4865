import { diffArrays } from "diff";
import { sumBy } from "es-toolkit";
import { areStrangers, type Line, type Pair, similarity } from "./lines.ts";

/** How far a pairing may stray from the diagonal, beyond the difference in length. */
const SLACK = 8;
/** In cells compared. A longer stretch is first cut up by a diff. */
const MOST_WORK = 5e6;
const MOST_EDITS = 2000;
const LEAST_SIMILARITY = 0.1;
/** Other things equal, a line keeps its distance from the one before. */
const IN_STEP = 1e-7;

/** The pairs in order with the greatest total similarity, as Needleman and Wunsch find them, within a band. */
function mostSimilar(old: readonly Line[], now: readonly Line[], key?: number): Pair[] {
  interface Path {
    readonly score: number;
    readonly pair?: Pair;
    readonly before?: Path;
  }
  const start: Path = { score: 0 };
  const [behind, ahead] = [Math.max(old.length - now.length, 0) + SLACK, Math.max(now.length - old.length, 0) + SLACK];
  let above = new Map<number, Path>();
  let best = start;
  old.forEach((line, down) => {
    const paths = new Map<number, Path>();
    best = start;
    for (let across = Math.max(down - behind, 0); across <= down + ahead; across++) {
      const other = now[across];
      if (!other) break;
      const [upper, before] = [above.get(across) ?? start, above.get(across - 1) ?? start];
      if (upper.score >= best.score) best = upper;
      const alike = similarity(line, other);
      const [last, lastOther] = before.pair ?? [];
      const isInStep = line.index - (last?.index ?? 0) === other.index - (lastOther?.index ?? 0);
      const score = before.score + alike + (isInStep ? IN_STEP : 0);
      if (alike >= LEAST_SIMILARITY && score > best.score && !areStrangers(line, other, key))
        best = { score, pair: [line, other], before };
      paths.set(across, best);
    }
    above = paths;
  });
  const pairs: Pair[] = [];
  for (let path: Path | undefined = best; path?.pair; path = path.before) pairs.push(path.pair);
  return pairs.reverse();
}

const zipped = (old: readonly Line[], now: readonly Line[]): Pair[] =>
  old.flatMap((line, index): Pair[] => (now[index] ? [[line, now[index]]] : []));

/** Pairs, in order, the lines that stand between two anchors. */
export function pairInOrder(
  old: readonly Line[],
  now: readonly Line[],
  key?: number,
  [by, ...thenBy]: readonly ("fingerprint" | "signature")[] = ["fingerprint", "signature"],
): Pair[] {
  if (old.length === 0 || now.length === 0) return [];
  const isAsLong = old.length === now.length;
  if (isAsLong && old.every(({ signature }, index) => signature === now[index]?.signature)) return zipped(old, now);
  const band = Math.min(Math.abs(old.length - now.length) + 2 * SLACK, now.length);
  if (band * sumBy(old, ({ at }) => at.length + 1) <= MOST_WORK) return mostSimilar(old, now, key);
  if (!by) return zipped(old, now).filter((pair) => !areStrangers(...pair, key));
  const keysOf = (lines: readonly Line[]) => lines.map((line) => line[by]);
  const parts = diffArrays(keysOf(old), keysOf(now), { maxEditLength: MOST_EDITS }) ?? [];
  const found: Pair[][] = [];
  let [oldFrom, nowFrom, oldTo, nowTo] = [0, 0, 0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) {
      found.push(pairInOrder(old.slice(oldFrom, oldTo), now.slice(nowFrom, nowTo), key, thenBy));
      found.push(zipped(old.slice(oldTo, oldTo + count), now.slice(nowTo, nowTo + count)));
      [oldFrom, nowFrom] = [oldTo + count, nowTo + count];
    }
    if (!added) oldTo += count;
    if (!removed) nowTo += count;
  }
  return [...found.flat(), ...pairInOrder(old.slice(oldFrom), now.slice(nowFrom), key, thenBy)];
}
