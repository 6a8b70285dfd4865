import { z } from "zod";
import { parseJson } from "../../base/json.ts";

/** A record keeps each of this many figures. A larger import keeps control totals, so that its record stays small. */
export const MOST_FIGURES = 2_000;

/** A figure of the document, at its cell in the page's sheet, with the words that it stands under there. */
export interface Place {
  readonly row: number;
  readonly column: number;
  readonly value: number;
  readonly line: string;
  readonly heading: string;
}

export interface Claim {
  /** What the cell held. Of a total, what it should come to. */
  readonly value: number;
  /** Several for a formula that adds typed figures, and none for a number that is not in the document. */
  readonly from: readonly Place[];
  /** The figure that the cell's labels name, where that is another. */
  readonly named?: Place;
  /** Its sign was said to be reversed. */
  readonly flipped?: true;
  /** It was not in the document, and has been written again with no source. */
  readonly withdrawn?: true;
}

const index = z.int().nonnegative();

const origin = z.object({
  file: z.string(),
  /** Tells the file from another of its name. */
  sha256: z.string(),
  /** Of a PDF. */
  page: index.optional(),
  /** Of a workbook that has several. */
  sheet: z.string().optional(),
  /** How a text file was read, where that was given. */
  dialect: z
    .object({
      encoding: z.string().optional(),
      separator: z.string().optional(),
      columns: z
        .array(z.object({ column: z.string(), as: z.string() }))
        .readonly()
        .optional(),
    })
    .optional(),
  /** `scan`: read from a picture, so that code found nothing. */
  how: z.enum(["imported", "cited", "scan"]),
  /** What the document's figures were multiplied by. */
  scale: z.number(),
  /** What the document says that they are stated in. */
  unit: z.string().optional(),
  /** All that head the page's columns of figures. */
  headings: z.array(z.string()),
});

const controlTotal = z.object({
  across: index,
  /** The text in the column's first cell. */
  heading: z.string(),
  count: index,
  total: z.number(),
  /** The sums of the figures' hashes and of their squares. */
  hashes: z.tuple([index, index]),
});

/** Its line and heading are numbers in `words`. */
const storedPlace = z.tuple([index, index, z.number(), index, index]);

const rarely = z.object({
  named: storedPlace.optional(),
  flipped: z.literal(true).optional(),
  withdrawn: z.literal(true).optional(),
});

/** Figures are tuples, since Excel for the web has failed on large parts. */
const stored = z.object({
  version: z.literal(1),
  origin,
  height: index,
  width: index,
  /** The workbook's own, by offset. With the figures, they tell a row or column again once the block is rearranged. */
  labels: z.record(z.string(), z.string()),
  headings: z.record(z.string(), z.string()),
  words: z.array(z.string()),
  figures: z.array(z.tuple([index, index, z.number(), z.array(storedPlace), rarely.optional()])).max(MOST_FIGURES),
  /** In place of the figures, with the top-left cell in the document. */
  bulk: z.object({ row: index, column: index, totals: z.array(controlTotal) }).optional(),
});

type StoredPlace = z.infer<typeof storedPlace>;
export type Origin = z.infer<typeof origin>;
export type ControlTotal = z.infer<typeof controlTotal>;

/** Where the numbers in a block of cells came from. */
export interface SourceRecord extends Omit<z.infer<typeof stored>, "version" | "words" | "figures"> {
  readonly figures: readonly (Claim & { readonly down: number; readonly across: number })[];
}

export function recordText(record: SourceRecord): string {
  const words = new Map<string, number>();
  const numberOf = (word: string) => words.get(word) ?? words.set(word, words.size).size - 1;
  const pack = ({ row, column, value, line, heading }: Place): StoredPlace => [
    row,
    column,
    value,
    numberOf(line),
    numberOf(heading),
  ];
  const figures = record.figures.map(({ down, across, value, from, named, flipped, withdrawn }) => [
    ...[down, across, value, from.map(pack)],
    ...(named || flipped || withdrawn ? [{ named: named && pack(named), flipped, withdrawn }] : []),
  ]);
  return JSON.stringify({ version: 1, ...record, words: [...words.keys()], figures });
}

/** The file may be a stranger's, so what does not parse is passed over. */
export function parseRecord(text: string): SourceRecord | undefined {
  const { data } = stored.safeParse(parseJson(text));
  if (!data) return undefined;
  const { version, words, figures, ...rest } = data;
  const unpack = ([row, column, value, line, heading]: StoredPlace): Place => ({
    row,
    column,
    value,
    line: words[line] ?? "",
    heading: words[heading] ?? "",
  });
  return {
    ...rest,
    figures: figures.map(([down, across, value, from, { named, ...marks } = {}]) => ({
      down,
      across,
      value,
      from: from.map(unpack),
      ...marks,
      ...(named && { named: unpack(named) }),
    })),
  };
}
