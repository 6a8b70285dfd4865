import { maxBy, minBy, partition, sortBy } from "es-toolkit";
import { type Extent, middleOf, overlap, widthOf } from "./geometry.ts";
import { isAmount, type Line, type Phrase } from "./phrases.ts";

export interface Column {
  left: number;
  right: number;
  readonly phrases: Phrase[];
}

const widen = (column: Column, phrase: Phrase) => {
  column.left = Math.min(column.left, phrase.core.left);
  column.right = Math.max(column.right, phrase.core.right);
  column.phrases.push(phrase);
};

export const holdsFigures = ({ phrases }: Column): boolean =>
  phrases.length > 0 && phrases.filter(isAmount).length * 2 >= phrases.length;

export const columnsUnder = (columns: readonly Column[], extent: Extent): Column[] =>
  columns.filter((column) => overlap(column, extent) > 0);

/** A dash is often centred or set in from the edge, and so may miss the digits of its column. */
function mergeStrays(columns: Column[], lines: readonly Line[]): Column[] {
  const shareLine = (a: Column, b: Column) =>
    lines.some(({ phrases }) => [a, b].every((column) => phrases.some((phrase) => column.phrases.includes(phrase))));
  return columns.filter((column) => {
    const size = column.phrases[0]?.words[0]?.size ?? 0;
    const reach = column.phrases.every(({ figure }) => figure?.isNil) ? 3 * size : size / 2;
    const near = columns.filter(
      (other) =>
        other.phrases.length > 0 && other !== column && overlap(other, column) > -reach && !shareLine(other, column),
    );
    const home = maxBy(near, (other) => overlap(other, column));
    for (const phrase of home ? column.phrases.splice(0) : []) if (home) widen(home, phrase);
    return !home;
  });
}

/** From the left. Figures and the fullest lines set the columns, and what runs across several changes none. */
export function columnsOf(lines: readonly Line[]): Column[] {
  const seconds = lines.flatMap(({ phrases }) => phrases.filter((phrase, index) => index > 0 || isAmount(phrase)));
  const edge = minBy(seconds, ({ core }) => core.left)?.core.left ?? Infinity;
  // However they are indented, and however far they run.
  const isLabel = (phrase: Phrase, line: Line) => phrase === line.phrases[0] && phrase.left < edge && !isAmount(phrase);
  const labels = lines.flatMap((line) => line.phrases.filter((phrase) => isLabel(phrase, line)));
  const fullestFirst = sortBy(lines, [({ phrases }) => -phrases.length]);
  const [figures, texts] = partition(
    fullestFirst.flatMap((line) => line.phrases.filter((phrase) => !isLabel(phrase, line))),
    ({ figure }) => figure !== undefined,
  );
  const columns: Column[] = [];
  for (const phrase of [...figures, ...sortBy(texts, [widthOf])]) {
    const [column, another] = columnsUnder(columns, phrase.core);
    if (!column) columns.push({ left: phrase.core.left, right: phrase.core.right, phrases: [phrase] });
    else if (!another) widen(column, phrase);
  }
  const rest = mergeStrays(sortBy(columns, ["left"]), lines);
  if (labels.length === 0) return rest;
  const left = Math.min(...labels.map((label) => label.left));
  // A section's name that runs on over the figures does not say where labels end.
  const ends = labels.map((label) => label.right).filter((end) => end < edge);
  const right = ends.length > 0 ? Math.max(...ends) : edge;
  return [{ left, right, phrases: labels }, ...rest];
}

/** The index of the column that a phrase is in. A text that runs across several is in the one where it starts. */
export function columnFor(columns: readonly Column[], phrase: Phrase): number {
  const under = columnsUnder(columns, phrase.core);
  const column =
    columns.find(({ phrases }) => phrases.includes(phrase)) ??
    (phrase.figure ? under.at(-1) : under[0]) ??
    minBy(columns, (other) =>
      phrase.right < other.left && other === columns[0] ? 0 : Math.abs(middleOf(other) - middleOf(phrase)),
    );
  return column ? columns.indexOf(column) : 0;
}
