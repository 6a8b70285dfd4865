import { ExcelFailure } from "./failure.ts";
import type { Link, Queue } from "./link.ts";
import { nextTask } from "./waiting.ts";

/** The web limits a request and a response to 5 MB each. */
export const BYTES_PER_BATCH = 4_800_000;
/** A small question is longer than its answer. */
const USUAL_BYTES = 2000;

export interface Question<Answer> {
  readonly queue: Queue<Answer>;
  /** About how long the request or the answer is, whichever is the longer. */
  readonly bytes?: number | undefined;
  /** It was asked last time, and what it is about may have gone. The first such to be refused takes the rest along. */
  readonly isGuess?: boolean;
}

interface Pending extends Question<void> {
  readonly reject: (error: unknown) => void;
}

/** Gathers the questions that are asked side by side into shared round trips. One that Excel refuses fails alone. */
export class Rounds {
  private pending: Pending[] = [];
  private isSending = false;

  constructor(
    private readonly link: Link,
    private readonly signal: AbortSignal | undefined,
  ) {}

  ask<Answer>(question: Question<Answer>): Promise<Answer> {
    if (!this.isSending) void this.sendAll();
    return new Promise((resolve, reject) => {
      const queue: Queue<void> = (context) => {
        const answer = question.queue(context);
        return () => {
          try {
            resolve(answer());
          } catch (error) {
            reject(error);
          }
        };
      };
      this.pending.push({ ...question, queue, reject });
    });
  }

  private async sendAll(): Promise<void> {
    this.isSending = true;
    for (await nextTask(); this.pending.length > 0; await nextTask()) {
      let room = BYTES_PER_BATCH;
      const isOver = ({ bytes = USUAL_BYTES }: Pending) => {
        room -= bytes;
        return room < 0;
      };
      const over = this.pending.findIndex(isOver);
      await this.send(this.pending.splice(0, over < 0 ? this.pending.length : Math.max(over, 1)));
    }
    this.isSending = false;
  }

  private async send(questions: readonly Pending[]): Promise<void> {
    if (questions.length === 0) return;
    const queueAll: Queue<void> = (context) => {
      const answers = questions.map(({ queue }) => {
        context.trace("");
        return queue(context);
      });
      return () => {
        for (const answer of answers) answer();
      };
    };
    try {
      await this.link.send(queueAll, { signal: this.signal, isQuestion: true });
    } catch (error) {
      if (questions.length > 1 && error instanceof ExcelFailure) await this.sendAgain(questions, error);
      else for (const { reject } of questions) reject(error);
    }
  }

  /** The markers that Excel passed show which question it refused. Without them, halving finds it. */
  private async sendAgain(questions: readonly Pending[], failure: ExcelFailure): Promise<void> {
    const refused = questions[failure.markers - 1];
    if (!refused) {
      await this.send(questions.slice(0, questions.length >> 1));
      return this.send(questions.slice(questions.length >> 1));
    }
    const isLost = (question: Pending) => question === refused || (refused.isGuess && question.isGuess);
    for (const { reject } of questions.filter(isLost)) reject(failure);
    // Those that passed go last, so that Excel works on them once more however many others it refuses.
    const others = [...questions.slice(failure.markers), ...questions.slice(0, failure.markers)];
    await this.send(others.filter((question) => !isLost(question)));
  }
}
