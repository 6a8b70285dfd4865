import { mapValues, pickBy, throttle } from "es-toolkit";
import type { Draft } from "../assistant.ts";
import { coalesce } from "../storage/coalesce.ts";
import { merge } from "../storage/merge.ts";
import type { Records } from "../storage/records.ts";
import type { Release } from "../storage/storage.ts";
import type { Content, PaneState, StoredConversation } from "../storage/stored-conversation.ts";
import { recover } from "./recover.ts";
import type { Runner, Turns } from "./runner.ts";

/** A reload loses at most this much of a reply that is streaming. */
const STREAM_SAVED_EVERY_MS = 200;

export interface Surroundings {
  readonly records: Records;
  readonly runner: Runner;
  loadJournal(): Promise<void>;
  onDeleted(): void;
}

/**
 * Keeps the open conversation in step with storage, and so with the other panes that have it open. Any of them may add
 * a notice or queue a message, but only the one that holds its lock runs it. A conversation that is stored as running
 * while its lock is free has lost its pane.
 */
export class SharedConversation implements Turns {
  private release?: Release;
  /** Aborted when another pane is seen to be running. */
  private waiting?: AbortController;
  private readonly closer = new AbortController();
  private mustRead = false;
  /** Another pane has changed the transcript since this one last caught up. */
  private isOutdated = false;
  /** The runner knows what Continue would take up. That waits for the journal, and so for the first turn. */
  private isPrepared = false;
  private isWatching = false;
  /** The lock is held, and whatever the last holder left has been put in order. */
  private isInCharge = false;

  constructor(
    private readonly stored: StoredConversation,
    private readonly around: Surroundings,
  ) {}

  /** Puts the conversation in the pane. Nothing may be running there. */
  async open(content: Content, draft: Draft): Promise<void> {
    const { records, runner } = this.around;
    const { transcript, mode, gate, permits } = runner.session;
    const { inbox } = runner.services;
    gate.approvals.setApproveAll(false);
    permits.allowed.set([]);
    this.show(content);
    inbox.draft.set(draft);
    const { signal } = this.closer;
    const save = () => void this.sync();
    const subscriptions = [
      ...[transcript.entries, mode, inbox.queue, inbox.draft].map((store) => store.listen(save)),
      transcript.activity.listen(throttle(save, STREAM_SAVED_EVERY_MS, { signal })),
      records.listen((keys) => this.hear(keys)),
    ];
    signal.addEventListener("abort", () => {
      for (const unsubscribe of subscriptions) unsubscribe();
    });
    if (this.stored.progress.running) await this.hold(records.lock(this.lockName, { ifAvailable: true }));
    await this.end();
    await this.refresh();
  }

  /** Nothing may be running in this pane. */
  close(): void {
    this.closer.abort();
    this.around.runner.elsewhere.set(false);
    this.around.runner.session.transcript.activity.set({});
  }

  async take(): Promise<boolean> {
    if (this.around.runner.elsewhere.get()) return false;
    this.waiting = new AbortController();
    const isHeld = await this.hold(this.around.records.lock(this.lockName, { signal: this.waiting.signal }));
    this.waiting = undefined;
    return isHeld;
  }

  async end(): Promise<void> {
    const { release } = this;
    if (!release) return;
    await this.sync();
    [this.release, this.isInCharge] = [undefined, false];
    release();
  }

  stopElsewhere(): void {
    this.around.records.post([this.stored.key("stop")]);
  }

  /** Resolves once everything so far is stored. */
  sync = coalesce(async (): Promise<void> => {
    if (this.closer.signal.aborted) return;
    const [state, mustRead] = [this.state(), this.mustRead];
    this.mustRead = false;
    const theirs = await this.stored.exchange(state, mustRead);
    if (this.closer.signal.aborted) return;
    if (theirs === "deleted") return this.around.onDeleted();
    if (theirs) this.takeIn(state.content, theirs);
    if (this.stored.progress.running && !this.release) void this.watch();
  });

  private get lockName(): string {
    return this.stored.key("conversation");
  }

  private refresh(): Promise<void> {
    this.mustRead = true;
    return this.sync();
  }

  private hear(keys: readonly string[]): void {
    const { stored, around } = this;
    if (keys.includes(stored.key("stop"))) around.runner.stopHere();
    if (keys.includes(stored.key("conversation"))) void this.refresh();
    if (keys.includes(stored.key("stream"))) void this.showStreamed();
  }

  private get content(): Content {
    const { session, services } = this.around.runner;
    return { entries: session.transcript.entries.get(), queue: services.inbox.queue.get(), mode: session.mode.get() };
  }

  private state(): PaneState {
    const { here, current, session, services } = this.around.runner;
    // A message that has just been sent stays stored as the draft until it is in the transcript.
    const state = {
      content: this.content,
      draft: here.get() && current === undefined ? undefined : services.inbox.draft.get(),
    };
    if (!this.isInCharge) return state;
    const texts = mapValues(session.transcript.activity.get(), ({ draft }) => draft);
    const streamed = pickBy(texts, Boolean) as typeof texts;
    return { ...state, progress: { running: current !== undefined, run: current }, streamed };
  }

  private show({ entries, queue, mode }: Content): void {
    const { session, services } = this.around.runner;
    session.transcript.entries.set(entries);
    services.inbox.queue.set(queue);
    session.mode.set(mode);
  }

  /** The pane may have gone on since it gave `sent` to be stored. */
  private takeIn(sent: Content, theirs: Content): void {
    const now = this.content;
    this.isOutdated ||= !this.isInCharge;
    this.show({
      entries: merge(sent.entries, now.entries, theirs.entries),
      queue: merge(sent.queue, now.queue, theirs.queue),
      mode: now.mode === sent.mode ? theirs.mode : now.mode,
    });
  }

  private async showStreamed(): Promise<void> {
    const { session, elsewhere } = this.around.runner;
    const streamed = await this.stored.readStreamed();
    if (!elsewhere.get() || this.release || this.closer.signal.aborted) return;
    session.transcript.activity.set(mapValues(streamed, (draft) => ({ doing: "answering" as const, draft })));
  }

  /** Follows another pane's run until its lock is free. */
  private async watch(): Promise<void> {
    if (this.isWatching) return;
    const { records, runner } = this.around;
    const { signal } = this.closer;
    this.isWatching = true;
    runner.elsewhere.set(true);
    this.waiting?.abort();
    void this.showStreamed();
    await this.hold(records.lock(this.lockName, { signal }));
    await this.end();
    this.isWatching = false;
    if (signal.aborted) return;
    if (this.stored.progress.running) return this.watch();
    runner.elsewhere.set(false);
    await runner.idle();
    if (!signal.aborted) runner.sendQueued();
  }

  private async hold(locking: Promise<Release | undefined>): Promise<boolean> {
    const { stored, around, closer } = this;
    const release = await locking;
    if (!release) return false;
    this.release = release;
    await this.refresh();
    const { running, run } = stored.progress;
    if (this.isOutdated || running) await around.loadJournal();
    // The journal may still be loading, or an undo under way.
    await around.runner.session.gate.asUser(async () => undefined);
    const streamed = running ? await stored.readStreamed() : {};
    if (closer.signal.aborted) return true;
    around.runner.session.transcript.activity.set({});
    this.isInCharge = true;
    if (running) recover(around.runner, run, streamed);
    else if (this.isOutdated || !this.isPrepared) around.runner.findInterrupted();
    [this.isOutdated, this.isPrepared] = [false, true];
    return true;
  }
}
