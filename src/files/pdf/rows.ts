import { median } from "es-toolkit";
import { type Column, columnFor, holdsFigures } from "./columns.ts";
import { around } from "./page.ts";
import { isAmount, type Line, type Phrase } from "./phrases.ts";
import { isFull, isSameFont, mayRunOn, readsOn } from "./wrapping.ts";

/** For each column, the lines of its cell. */
export type Cells = Phrase[][];

interface Part {
  readonly lines: Line[];
  readonly cells: Cells;
}

/** Lines whose baselines are nearer than this, in the font's size, are side by side: one is centred on the other's cell. */
const INTERLEAVED = 0.85;
/** Lines that are closer than this share of the distance between rows are in one row. */
const TIGHT = 0.88;
/** In points: how much equal distances may differ. */
const JITTER = 0.3;

const hasValues = ({ cells }: Part): boolean => cells.slice(1).flat().some(isAmount);
const isLoose = (part: Part): boolean => !part.cells[0]?.length && !hasValues(part);
const step = (above: Part, below: Part): number =>
  (below.lines[0]?.baseline ?? 0) - (above.lines.at(-1)?.baseline ?? 0);

/** A table's lines as rows, with each text that wraps in one cell. */
export function rowsOf(body: readonly Line[], columns: readonly Column[]): Cells[] {
  const parts = body.map((line): Part => {
    const cells: Cells = columns.map(() => []);
    for (const phrase of line.phrases) cells[columnFor(columns, phrase)]?.push(phrase);
    return { lines: [line], cells };
  });
  const isWhole = ({ cells }: Part) => cells[0]?.length && cells.slice(1).some(({ length }) => length > 0);
  const steps = parts.slice(1).flatMap((part, index) => {
    const above = parts[index] as Part;
    return isWhole(above) && isWhole(part) ? step(above, part) : [];
  });
  const pitch = steps.length > 0 ? median(steps) : 0;
  const margins = columns.map((_, index) => {
    const next = parts.flatMap(({ cells }) => cells[index + 1] ?? []);
    const own = parts.flatMap(({ cells }) => cells[index] ?? []);
    if (next.length > 0) return around(next).left - (body[0]?.size ?? 0);
    return own.length > 0 ? around(own).right : 0;
  });
  const isOfWords = !columns.slice(1).some(holdsFigures);
  const [first, second] = parts;
  const startsLoose = first && second && isLoose(first) && step(first, second) > INTERLEAVED * (body[0]?.size ?? 0);

  /** Text with no label or figure beside it that is nearer to the row below, since its cell is aligned at the bottom. */
  function leadsDown(index: number): boolean {
    const end = parts.findIndex((part, at) => at >= index && !isLoose(part));
    const stepTo = (at: number) => step(parts[at - 1] as Part, parts[at] as Part);
    return (
      end > index &&
      !isLoose(parts[index - 1] as Part) &&
      (startsLoose === true || stepTo(end) < stepTo(index) - JITTER)
    );
  }

  /** How sure it is that `below` goes on with `above`: 0 for not at all. */
  function bond(above: Part, below: Part): number {
    const pairs = columns.flatMap((_, index) => {
      const [before, next] = [above.cells[index]?.at(-1), below.cells[index]?.[0]];
      return before && next ? [{ before, next, index }] : [];
    });
    if (pairs.some(({ before, next }) => isAmount(before) && isAmount(next))) return 0;
    const size = below.lines[0]?.size ?? 0;
    const distance = step(above, below);
    if (distance < INTERLEAVED * size) return 4;
    if (hasValues(above) && hasValues(below)) return 0;
    // A label whose figures come on a line of their own.
    if (pairs.length === 0)
      return hasValues(below) &&
        distance < 1.5 * size &&
        !above.cells[0]?.at(-1)?.text.endsWith(":") &&
        !hasValues(above)
        ? 1
        : 0;
    if (pairs.some(({ before, next }) => isAmount(before) && !readsOn(before, next))) return 0;
    if (isOfWords && !below.cells[0]?.length) return 2;
    if (!pairs.every(({ before, next }) => mayRunOn(before, next))) return 0;
    if (
      isWhole(above) &&
      isWhole(below) &&
      !pairs.every(({ before, next, index }) => index > 0 || readsOn(before, next))
    )
      return 0;
    if (pairs.some(({ before, next }) => readsOn(before, next) && (isSameFont(before, next) || !hasValues(below))))
      return 3;
    if (!pairs.every(({ before, next }) => isSameFont(before, next))) return below.cells[0]?.length ? 0 : 2;
    if (distance < TIGHT * pitch || isLoose(below)) return 2;
    if (isLoose(above)) return 1;
    return !hasValues(above) && pairs.every(({ before, next, index }) => isFull(before, next, margins[index] ?? 0))
      ? 1
      : 0;
  }

  for (const least of [4, 3, 2, 1]) {
    for (let index = 1; index < parts.length; index++) {
      const [above, below] = [parts[index - 1] as Part, parts[index] as Part];
      if (bond(above, below) < least || (least < 4 && leadsDown(index))) continue;
      above.lines.push(...below.lines);
      for (const [column, cell] of below.cells.entries()) above.cells[column]?.push(...cell);
      parts.splice(index--, 1);
    }
  }
  return parts.map(({ cells }) => cells);
}
