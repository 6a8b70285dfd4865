import { noop } from "es-toolkit";
import { type Area, formatArea } from "../../formula/address.ts";
import { type Rect, sizeOf } from "../../formula/rect.ts";
import { refuse } from "../../workbook/errors.ts";
import { ExcelFailure, isTooLarge } from "./failure.ts";
import type { Link, Queue } from "./link.ts";
import { cutInto, rangeOn } from "./ranges.ts";
import { BYTES_PER_BATCH, Rounds } from "./rounds.ts";

/** The questions that a kind of read was last answered, by key. */
export type Habit = Map<string, Queue<unknown>>;

/** Below this, an internal error is not put down to size. */
const SURELY_SMALL_CELLS = 256;

/** What to ask of each cell of a rectangle. */
export interface CellQuestion<Answer> {
  readonly bytesPerCell: number;
  readonly queue: (range: Excel.Range, piece: Area) => () => Answer;
}

/** The questions of one read, so that each kind of object can be read by straightforward code. */
export class Queries {
  constructor(
    private readonly link: Link,
    readonly signal: AbortSignal | undefined,
    private readonly rounds = new Rounds(link, signal),
    private readonly answers = new Map<string, Promise<unknown>>(),
    private readonly habit?: Habit,
  ) {}

  supports(version: string, set?: string): boolean {
    return this.link.supports(version, set);
  }

  /**
   * Asks at once all that was asked last time. A chain of questions, each resting on the answer before, then takes
   * one round trip for as long as the workbook has the same sheets and objects.
   */
  following(habit: Habit): Queries {
    for (const [key, queue] of habit) this.prepare(key, () => this.rounds.ask({ queue, isGuess: true }));
    habit.clear();
    return new Queries(this.link, this.signal, this.rounds, this.answers, habit);
  }

  /** Starts what will probably be wanted under this key. If it fails, `once` asks again. */
  prepare(key: string, ask: () => Promise<unknown>): void {
    if (this.answers.has(key)) return;
    const answer = ask();
    answer.catch(noop);
    this.answers.set(key, answer);
  }

  once<Answer>(key: string, ask: () => Promise<Answer>): Promise<Answer> {
    const prepared = this.answers.get(key) as Promise<Answer> | undefined;
    return prepared ? prepared.catch(ask) : ask();
  }

  /** Questions that have the same key must ask the same. */
  async askBook<Answer>(queue: Queue<Answer>, key?: string): Promise<Answer> {
    if (key === undefined) return this.rounds.ask({ queue });
    const answer = await this.once(key, () => this.rounds.ask({ queue }));
    this.habit?.set(key, queue);
    return answer;
  }

  /** `sheet` is a name or an id. */
  ask<Answer>(sheet: string, queue: (sheet: Excel.Worksheet) => () => Answer, key?: string): Promise<Answer> {
    return this.askBook(({ workbook }) => queue(workbook.worksheets.getItem(sheet)), key && `${sheet} ${key}`);
  }

  /** One question about all the sheets, since what Excel refuses for one it mostly refuses for all. By id. */
  askEach<Answer>(sheets: readonly { id: string }[], key: string, queue: (sheet: Excel.Worksheet) => () => Answer) {
    const ids = sheets.map(({ id }) => id);
    return this.askBook(({ workbook }) => {
      const answers = ids.map((id) => [id, queue(workbook.worksheets.getItem(id))] as const);
      return () => new Map(answers.map(([id, answer]) => [id, answer()]));
    }, `${key} ${ids}`);
  }

  askRange<Answer>(sheet: string, rect: Rect, queue: (range: Excel.Range) => () => Answer, bytes?: number) {
    return this.rounds.ask({
      queue: ({ workbook }) => queue(rangeOn(workbook.worksheets.getItem(sheet), rect)),
      bytes,
    });
  }

  /** Answers in as many pieces as Excel needs, from the top left. `id` is that of the area's sheet. */
  async askCells<Answer>(id: string, area: Area, question: CellQuestion<Answer>, isRetry = false): Promise<Answer[]> {
    const [cells, { bytesPerCell, queue }] = [sizeOf(area), question];
    const inParts = async (parts: number, retries: boolean) =>
      (await Promise.all(cutInto(area, parts).map((part) => this.askCells(id, part, question, retries)))).flat();
    if (cells * bytesPerCell > BYTES_PER_BATCH)
      return inParts(Math.ceil((cells * bytesPerCell) / BYTES_PER_BATCH), isRetry);
    try {
      return [await this.askRange(id, area, (range) => queue(range, area), Math.max(1000, cells * bytesPerCell))];
    } catch (error) {
      if (isTooLarge(error) && cells === 1)
        refuse(`${formatArea(area)} holds more than Excel passes at once. Shorten its text.`);
      if (isTooLarge(error)) return inParts(2, isRetry);
      // On the web, an answer that is too large has also come back as an internal error.
      const isWorthHalving =
        error instanceof ExcelFailure && (!isRetry || (error.markers === 0 && cells > SURELY_SMALL_CELLS));
      if (!isWorthHalving) throw error;
      return inParts(2, true);
    }
  }
}

export function queueItemNames(list: Excel.TableCollection | Excel.ChartCollection): () => string[] {
  list.load("items/name");
  return () => list.items.map(({ name }) => name);
}
