import { atom } from "nanostores";
import pLimit from "p-limit";
import { entriesOf } from "../agent/entries.ts";
import { newId } from "../agent/transcript.ts";
import type { ConversationSummary, Conversations } from "./assistant.ts";
import type { Runner } from "./chat/runner.ts";
import type { Archive, StoredConversation } from "./storage/archive.ts";

const LONGEST_TITLE = 80;

/** Keeps the open conversation saved as it goes, and switches between conversations. */
export class SavedConversations implements Conversations {
  readonly list = atom<readonly ConversationSummary[]>([]);
  readonly currentId = atom(newId());
  private readonly saves = pLimit(1);
  private saveIsQueued = false;
  private switching = false;

  constructor(
    private readonly archive: Archive,
    private readonly runner: Runner,
    private readonly saveJournal: () => Promise<void>,
  ) {
    const { transcript, mode } = runner.session;
    for (const store of [transcript.entries, mode, runner.running]) store.listen(() => this.save());
  }

  /** Takes up the conversation that was open last. */
  async openLatest(): Promise<void> {
    this.list.set(await this.archive.summaries());
    const id = await this.archive.openConversationId();
    if (id !== undefined && this.list.get().some((summary) => summary.id === id))
      await this.open(id).catch(() => undefined);
  }

  startNew = (): Promise<void> => this.switchTo(newId(), undefined);

  open = async (id: string): Promise<void> => {
    await this.settle();
    const stored = await this.archive.conversation(id);
    if (!stored) throw new Error("That conversation could not be read from storage.");
    await this.switchTo(id, stored);
  };

  delete = async (id: string): Promise<void> => {
    if (id === this.currentId.get()) await this.startNew();
    await this.archive.deleteConversation(id);
    this.list.set(this.list.get().filter((summary) => summary.id !== id));
  };

  /** Stops the run, and waits until everything is stored. */
  async settle(): Promise<void> {
    this.runner.stop();
    await this.runner.idle();
    await this.flush();
  }

  flush(): Promise<void> {
    return this.saves(async () => undefined);
  }

  private async switchTo(id: string, stored: StoredConversation | undefined): Promise<void> {
    await this.settle();
    this.switching = true;
    this.currentId.set(id);
    this.runner.load(stored);
    this.switching = false;
    await this.archive.saveOpenConversationId(id);
  }

  /** Changes that come while a save is waiting its turn share it. */
  private save(): void {
    if (this.saveIsQueued || this.switching) return;
    this.saveIsQueued = true;
    void this.saves(async () => {
      this.saveIsQueued = false;
      const { transcript, mode } = this.runner.session;
      const entries = transcript.entries.get();
      const title = entriesOf(entries, "user")[0]?.text ?? entriesOf(entries, "card")[0]?.preview.title;
      if (title === undefined) return;
      const running = this.runner.running.get();
      const summary = { id: this.currentId.get(), title: title.slice(0, LONGEST_TITLE), updatedAt: Date.now() };
      this.list.set([summary, ...this.list.get().filter(({ id }) => id !== summary.id)]);
      await this.archive.saveConversation(summary, { entries, mode: mode.get(), running });
      await this.archive.saveOpenConversationId(summary.id);
      // After a Save As, this files the journal under the new location too.
      if (!running) await this.saveJournal();
    });
  }
}
