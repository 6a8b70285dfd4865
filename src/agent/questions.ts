import { raceSignal } from "race-signal";
import type { Question } from "./entries.ts";
import type { Transcript } from "./transcript.ts";

/** Question cards, and the answers that the agent waits for. */
export class Questions {
  private readonly waiting = new Map<string, (answer: string) => void>();

  async ask(question: Question, transcript: Transcript, signal: AbortSignal): Promise<string> {
    const entry = transcript.add("question", { ...question, status: "waiting" });
    try {
      const answer = await raceSignal(new Promise<string>((resolve) => this.waiting.set(entry.id, resolve)), signal);
      transcript.update(entry, { status: "answered", answer });
      return answer;
    } catch (error) {
      transcript.update(entry, { status: "stopped" });
      throw error;
    } finally {
      this.waiting.delete(entry.id);
    }
  }

  answer(questionId: string, answer: string): void {
    // A front end may answer while it is being told of the question, before the wait has begun.
    queueMicrotask(() => this.waiting.get(questionId)?.(answer));
  }
}
