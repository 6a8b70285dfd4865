import { atom } from "nanostores";
import { newId, type Transcript } from "../../agent/transcript.ts";
import type { Draft, Queued } from "../assistant.ts";
import { parseCommand } from "./command-list.ts";

export function enterDraft(transcript: Transcript, { text, selection, attachments }: Draft): void {
  transcript.add("user", { text, selection, attachments });
}

/** What the user has typed and no run has taken yet. It belongs to the open conversation. */
export class Inbox {
  /** What is in the message box. */
  readonly draft = atom<Draft>({ text: "" });
  readonly queue = atom<readonly Queued[]>([]);

  add(draft: Draft): void {
    this.queue.set([...this.queue.get(), { ...draft, id: newId() }]);
  }

  remove = ({ id }: Queued): void => this.queue.set(this.queue.get().filter((other) => other.id !== id));

  /** What was queued behind an interrupted run goes on with that run, and never with another request. */
  setHeld(held: boolean): void {
    const queue = this.queue.get();
    if (queue.some((queued) => !queued.held === held)) this.queue.set(queue.map((queued) => ({ ...queued, held })));
  }

  /** Messages join the run. Commands wait for it to end. */
  joinRun(transcript: Transcript): void {
    for (const queued of this.due.filter(({ text }) => !parseCommand(text))) {
      this.remove(queued);
      enterDraft(transcript, queued);
    }
  }

  takeNext(): Draft | undefined {
    const [next] = this.due;
    if (next) this.remove(next);
    return next;
  }

  get due(): Queued[] {
    return this.queue.get().filter(({ held }) => !held);
  }
}
