import { chunk, sumBy } from "es-toolkit";
import { type Area, formatArea } from "../../formula/address.ts";
import { heightOf, sizeOf, widthOf } from "../../formula/rect.ts";
import { refuse } from "../../workbook/errors.ts";
import { isTooLarge } from "./failure.ts";
import type { Link } from "./link.ts";
import { pause } from "./waiting.ts";

const RANGES_PER_BATCH = 1000;

export interface Job<Piece, Result> {
  readonly queue: (context: Excel.RequestContext, piece: Piece) => () => Result;
  readonly signal?: AbortSignal | undefined;
}

/** The start of a piece that fits in `room` cells, then what is left of it, in reading order. */
function cutOff<Piece extends Area>(piece: Piece, room: number): [Piece, ...Piece[]] {
  if (sizeOf(piece) <= room) return [piece];
  const rows = Math.floor(room / widthOf(piece));
  const below = (taken: number) => (heightOf(piece) > taken ? [{ ...piece, top: piece.top + taken }] : []);
  if (rows > 0) return [{ ...piece, bottom: piece.top + rows - 1 }, ...below(rows)];
  const row = { ...piece, bottom: piece.top };
  return [{ ...row, right: piece.left + room - 1 }, { ...row, left: piece.left + room }, ...below(1)];
}

/** Takes one batch from the end of `stack`. */
function takeBatch<Piece extends Area>(stack: Piece[], cells: number): Piece[] {
  const batch: Piece[] = [];
  for (let room = cells; room > 0 && batch.length < RANGES_PER_BATCH; ) {
    const next = stack.at(-1);
    if (!next || (batch.length > 0 && widthOf(next) > room)) break;
    const [first, ...rest] = cutOff(next, room);
    stack.splice(-1, 1, ...rest.reverse());
    batch.push(first);
    room -= sizeOf(first);
  }
  return batch;
}

/** Does a job on every cell of the pieces, in order, so many cells a round trip, and fewer once Excel finds that too much. */
export async function* inChunks<Piece extends Area, Result>(
  link: Link,
  pieces: readonly Piece[],
  { cellsPerBatch, queue, signal }: Job<Piece, Result> & { readonly cellsPerBatch: number },
): AsyncGenerator<Result> {
  const stack = pieces.toReversed();
  let cells = cellsPerBatch;
  while (stack.length > 0) {
    const batch = takeBatch(stack, cells);
    try {
      yield* await together(link, batch, { queue, signal });
    } catch (error) {
      if (!isTooLarge(error)) throw error;
      cells = Math.floor(sumBy(batch, sizeOf) / 2);
      if (cells === 0) refuse(`${batch.map(formatArea)} holds more than Excel passes at once. Shorten its text.`);
      stack.push(...batch.reverse());
    }
    await pause();
  }
}

export async function allChunks<Result>(chunks: AsyncIterable<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for await (const result of chunks) results.push(result);
  return results;
}

/** One small command for each item, however large its range. */
export async function forEach<Item, Result>(
  link: Link,
  items: readonly Item[],
  job: Job<Item, Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const batch of chunk(items, RANGES_PER_BATCH)) results.push(...(await together(link, batch, job)));
  return results;
}

function together<Item, Result>(
  link: Link,
  items: readonly Item[],
  { queue, signal }: Job<Item, Result>,
): Promise<Result[]> {
  return link.batch((context) => {
    const answers = items.map((item) => queue(context, item));
    return () => answers.map((answer) => answer());
  }, signal);
}
