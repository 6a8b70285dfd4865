import { atom, computed } from "nanostores";
import type { Transcript } from "../../agent/transcript.ts";
import type { Draft } from "../assistant.ts";
import { parseCommand } from "./command-list.ts";

export function enterDraft(transcript: Transcript, { text, selection, attachments }: Draft): void {
  transcript.add("user", { text, selection, attachments });
}

/** What the user has sent while a run is under way, each with the way to start it. */
export class Inbox {
  private readonly waiting = atom<readonly { readonly draft: Draft; start(): void }[]>([]);
  readonly drafts = computed(this.waiting, (all) => all.map(({ draft }) => draft));

  add(draft: Draft, start: () => void): void {
    this.waiting.set([...this.waiting.get(), { draft, start }]);
  }

  remove = (draft: Draft): void => this.waiting.set(this.waiting.get().filter((other) => other.draft !== draft));

  /** Messages join the run. Commands wait for it to end. */
  joinRun(transcript: Transcript): void {
    for (const draft of this.drafts.get().filter(({ text }) => !parseCommand(text))) {
      this.remove(draft);
      enterDraft(transcript, draft);
    }
  }

  startNext(): void {
    const [next, ...rest] = this.waiting.get();
    if (!next) return;
    this.waiting.set(rest);
    next.start();
  }
}
