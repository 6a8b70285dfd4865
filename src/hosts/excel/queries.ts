import { together } from "./batches.ts";
import { ExcelFailure, type Link, type Queue } from "./link.ts";
import { nextTask } from "./waiting.ts";

const QUESTIONS_PER_BATCH = 200;

interface Pending {
  readonly queue: Queue<void>;
  readonly reject: (error: unknown) => void;
}

/**
 * Gathers the questions that are asked side by side into shared round trips, so that each kind of object can be read
 * by straightforward code. A question that Excel refuses fails alone.
 */
export class Queries {
  private pending: Pending[] = [];

  constructor(
    private readonly link: Link,
    private readonly signal: AbortSignal | undefined,
  ) {}

  supports(version: string): boolean {
    return this.link.supports(version);
  }

  /** `sheet` is a name or an id. */
  ask<Answer>(sheet: string, queue: (sheet: Excel.Worksheet) => () => Answer): Promise<Answer> {
    if (this.pending.length === 0) void this.sendAll();
    return new Promise((resolve, reject) => {
      const queueAndResolve: Queue<void> = ({ workbook }) => {
        const answer = queue(workbook.worksheets.getItem(sheet));
        return () => resolve(answer());
      };
      this.pending.push({ queue: queueAndResolve, reject });
    });
  }

  private async sendAll(): Promise<void> {
    await nextTask();
    const pending = this.pending;
    this.pending = [];
    while (pending.length > 0) await this.send(pending.splice(0, QUESTIONS_PER_BATCH));
  }

  private async send(questions: readonly Pending[]): Promise<void> {
    try {
      this.signal?.throwIfAborted();
      await together(this.link, questions, { queue: (context, { queue }) => queue(context), signal: this.signal });
    } catch (error) {
      if (questions.length > 1 && error instanceof ExcelFailure) {
        await this.send(questions.slice(0, questions.length >> 1));
        await this.send(questions.slice(questions.length >> 1));
      } else for (const { reject } of questions) reject(error);
    }
  }
}

export function queueItemNames(list: Excel.TableCollection | Excel.ChartCollection): () => string[] {
  list.load("items/name");
  return () => list.items.map(({ name }) => name);
}
