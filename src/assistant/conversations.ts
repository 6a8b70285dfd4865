import { noop } from "es-toolkit";
import { atom } from "nanostores";
import pLimit from "p-limit";
import { newId } from "../agent/transcript.ts";
import type { ConversationSummary, Conversations } from "./assistant.ts";
import type { Runner, Turns } from "./chat/runner.ts";
import { SharedConversation } from "./chat/shared-conversation.ts";
import type { Archive } from "./storage/archive.ts";
import { coalesce } from "./storage/coalesce.ts";
import { NO_CONTENT, StoredConversation } from "./storage/stored-conversation.ts";

/** A pane that is told to stop does so at once, unless Excel keeps it waiting. */
const STOP_TIMEOUT_MS = 10_000;

/** Lists a workbook's conversations, and switches between them. */
export class SavedConversations implements Conversations, Turns {
  readonly list = atom<readonly ConversationSummary[]>([]);
  readonly currentId = atom(newId());
  readonly isOpening = atom(true);
  private readonly inTurn = pLimit(1);
  /** Resolves once a conversation is open. Nothing runs or is stored until then, though the user can type. */
  readonly opened = this.inTurn(() => this.openLatest());
  private archive!: Archive;
  private shared!: SharedConversation;

  constructor(
    private readonly finding: Promise<Archive>,
    private readonly runner: Runner,
    private readonly others: { loadJournal(): Promise<void>; loadReview(): Promise<void> },
  ) {}

  take = (): Promise<boolean> => this.opened.then(() => this.shared.take());
  end = (): Promise<void> => this.shared.end();
  stopElsewhere = (): void => this.shared.stopElsewhere();

  startNew = (): Promise<void> => this.inTurn(() => this.switchToNew());

  open = (id: string): Promise<void> =>
    this.inTurn(async () => {
      if (id === this.currentId.get()) return;
      const next = await this.read(id);
      if (!next.stored.exists) throw new Error("That conversation could not be read from storage.");
      await this.switchTo(next);
    });

  delete = (id: string): Promise<void> =>
    this.inTurn(async () => {
      const { archive } = this;
      if (id === this.currentId.get()) await this.switchToNew();
      archive.records.post([archive.key("stop", id)]);
      const signal = AbortSignal.timeout(STOP_TIMEOUT_MS);
      const release = await archive.records.lock(archive.key("conversation", id), { signal });
      if (!release)
        throw new Error("That conversation is running in another pane. Stop it there, and delete it again.");
      await archive.deleteConversation(id).finally(release);
      await Promise.all([this.loadList(), this.others.loadJournal(), this.others.loadReview()]);
    });

  /** Stops this pane's run, and waits until everything is stored. */
  close(): Promise<void> {
    return this.inTurn(() => this.leave());
  }

  flush(): Promise<void> {
    return this.opened.then(() => this.shared.sync());
  }

  private loadList = coalesce(async () => this.list.set(await this.archive.summaries()));

  /** Takes up the conversation that was open last, unless the user has begun a new one while it was being found. */
  private async openLatest(): Promise<void> {
    this.archive = await this.finding;
    this.archive.listen("title", this.loadList);
    await this.loadList();
    const id = await this.archive.openConversationId();
    const isListed = id !== undefined && this.list.get().some((summary) => summary.id === id);
    const [fresh, latest] = await Promise.all([this.read(this.currentId.get()), isListed && this.read(id)]);
    const { here, session, services } = this.runner;
    const [draft, entries] = [services.inbox.draft.get(), session.transcript.entries.get()];
    const hasBegun = here.get() || draft.text !== "" || draft.attachments !== undefined || entries.length > 0;
    const content = { entries, queue: services.inbox.queue.get(), mode: session.mode.get() };
    await this.show(latest && !hasBegun ? latest : { ...fresh, content, draft });
    this.isOpening.set(false);
  }

  private async read(id: string) {
    const stored = new StoredConversation(this.archive, id, (summary) =>
      this.list.set([...(summary ? [summary] : []), ...this.list.get().filter((other) => other.id !== id)]),
    );
    const content = await stored.exchange({ content: NO_CONTENT }, true);
    return { stored, content: typeof content === "object" ? content : NO_CONTENT, draft: await stored.readDraft() };
  }

  private async leave(): Promise<void> {
    // A message may be sent while this waits.
    do {
      this.runner.stopHere();
      await this.runner.idle();
      await this.flush();
    } while (this.runner.here.get());
    this.shared.close();
  }

  private async show({ stored, content, draft }: Opening): Promise<void> {
    const { archive, runner } = this;
    const { loadJournal } = this.others;
    const onDeleted = () => void this.inTurn(() => this.replaceDeleted(stored.id)).catch(noop);
    this.shared = new SharedConversation(stored, { records: archive.records, runner, loadJournal, onDeleted });
    this.currentId.set(stored.id);
    await this.shared.open(content, draft);
  }

  private async switchTo(next: Opening): Promise<void> {
    await this.leave();
    await this.show(next);
    await this.archive.saveOpenConversationId(next.stored.id);
  }

  private async switchToNew(): Promise<void> {
    await this.switchTo(await this.read(newId()));
  }

  /** Another pane has deleted it. What is being typed here is kept. */
  private async replaceDeleted(id: string): Promise<void> {
    if (id !== this.currentId.get()) return;
    const { draft } = this.runner.services.inbox;
    const typed = draft.get();
    await this.switchToNew();
    draft.set(typed);
  }
}

type Opening = Awaited<ReturnType<SavedConversations["read"]>>;
