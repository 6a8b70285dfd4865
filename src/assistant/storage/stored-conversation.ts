import { isEqual } from "es-toolkit";
import { z } from "zod";
import { type Entry, entriesOf, type Mode } from "../../agent/entries.ts";
import { newId } from "../../agent/transcript.ts";
import { isObject, type JsonObject } from "../../base/json.ts";
import type { ConversationSummary, Draft, Queued } from "../assistant.ts";
import type { Archive, Kind } from "./archive.ts";
import { type Media, withMedia, withoutMedia } from "./media.ts";
import { type Identified, merge } from "./merge.ts";
import { attachmentsSchema, conversationSchema, streamSchema } from "./schemas.ts";

const LONGEST_TITLE = 80;

/** What the panes that have a conversation open keep in step. */
export interface Content {
  readonly entries: readonly Entry[];
  readonly queue: readonly Queued[];
  readonly mode: Mode;
}

export const NO_CONTENT: Content = { entries: [], queue: [], mode: "work" };

export interface Progress {
  readonly running: boolean;
  readonly run?: string;
}

export type Streamed = z.infer<typeof streamSchema>;

export interface PaneState {
  readonly content: Content;
  /** Absent to leave the stored one. */
  readonly draft?: Draft;
  /** These two are written only by the pane that holds the lock. */
  readonly progress?: Progress;
  readonly streamed?: Streamed;
}

type Stored = Content & Progress & { readonly revision: string };

const stripped = <Item extends object>(items: readonly Item[]) => items.map((whole) => withoutMedia(whole).item);

function titleOf({ entries, queue }: Content, draft: Draft): string | undefined {
  const first = entriesOf(entries, "user")[0]?.text ?? entriesOf(entries, "card")[0]?.preview.title ?? queue[0]?.text;
  if (first !== undefined) return first;
  if (entriesOf(entries, "subagent").length > 0) return "Review of the workbook";
  const unsent = draft.text.trim() || draft.attachments?.[0]?.name;
  return unsent && `Draft: ${unsent}`;
}

/** One conversation in storage, as one pane sees it. Calls must not overlap. */
export class StoredConversation {
  /** As last stored, by whichever pane. */
  progress: Progress = { running: false };
  /** What this pane last read or wrote. */
  private base = NO_CONTENT;
  private revision?: string;
  private draft: Draft = { text: "" };
  private streamed: Streamed = {};
  private readonly media: Media = new Map();

  constructor(
    private readonly archive: Archive,
    readonly id: string,
    private readonly onListed: (summary: ConversationSummary | undefined) => void,
  ) {}

  get exists(): boolean {
    return this.revision !== undefined;
  }

  key(kind: Kind): string {
    return this.archive.key(kind, kind === "media" ? `${this.id}:` : this.id);
  }

  async readDraft(): Promise<Draft> {
    const { records } = this.archive;
    const text = (await records.read(this.key("draft"), z.string())) ?? "";
    this.draft = { text, attachments: await records.read(this.key("attached"), attachmentsSchema) };
    return this.draft;
  }

  async readStreamed(): Promise<Streamed> {
    this.streamed = (await this.archive.records.read(this.key("stream"), streamSchema)) ?? {};
    return this.streamed;
  }

  /** Whether `exchange` has more to write than a draft or streamed text, which have small records of their own. */
  isBehind({ content, progress = this.progress }: PaneState): boolean {
    const { entries, queue, mode } = this.base;
    const isSame = content.entries === entries && content.queue === queue && content.mode === mode;
    return !isSame || !isEqual(progress, this.progress);
  }

  /**
   * Stores what the pane has changed, in one transaction. Returns the content with what other panes have changed too,
   * if they have.
   * @param mustRead another pane may have written
   */
  async exchange(state: PaneState, mustRead: boolean): Promise<Content | "deleted" | undefined> {
    const { content, draft = this.draft } = state;
    const [key, title] = [this.key("conversation"), titleOf(content, draft)];
    const isNew = !this.exists && title !== undefined;
    const isDue = isNew || (this.exists && this.isBehind(state));
    const isRetitled = title !== titleOf(this.base, this.draft);
    let theirs = undefined as Stored | "deleted" | undefined;
    await this.archive.records.transact(isDue || mustRead ? [key] : [], (read) => {
      const stored = isDue || mustRead ? read(key, conversationSchema) : undefined;
      if ((isDue || mustRead) && !stored && this.exists) {
        theirs = "deleted";
        return new Map();
      }
      const isForeign = stored !== undefined && stored.revision !== this.revision;
      const writes = this.smallWrites(state);
      const next = isDue || (stored && this.isBehind(state)) ? this.merged(state, stored) : stored;
      if (next !== stored) for (const write of [[key, next] as const, ...this.newMedia(content)]) writes.set(...write);
      if (isRetitled || (next !== stored && content.entries !== this.base.entries))
        this.list(titleOf(next ?? content, draft), writes);
      if (!next) return writes;
      [this.revision, this.base] = [next.revision, content];
      this.progress = { running: next.running, run: next.run };
      if (isForeign) theirs = next;
      return writes;
    });
    if (theirs === undefined || theirs === "deleted") return theirs;
    this.base = await this.whole(theirs, content);
    return this.base;
  }

  private merged({ content, progress }: PaneState, stored: Stored | undefined): Stored {
    const { base } = this;
    const { running, run } = progress ?? stored ?? this.progress;
    return {
      entries: merge(stripped(base.entries), stripped(content.entries), stored?.entries ?? []),
      queue: merge(stripped(base.queue), stripped(content.queue), stored?.queue ?? []),
      mode: stored && content.mode === base.mode ? stored.mode : content.mode,
      running,
      run,
      revision: newId(),
    };
  }

  private smallWrites({ draft = this.draft, streamed = this.streamed }: PaneState): Map<string, unknown> {
    const writes = new Map<string, unknown>();
    if (draft.text !== this.draft.text) writes.set(this.key("draft"), draft.text || undefined);
    if (draft.attachments !== this.draft.attachments)
      writes.set(this.key("attached"), draft.attachments?.length ? draft.attachments : undefined);
    if (!isEqual(streamed, this.streamed)) writes.set(this.key("stream"), isEqual(streamed, {}) ? undefined : streamed);
    [this.draft, this.streamed] = [draft, streamed];
    return writes;
  }

  private *newMedia({ entries, queue }: Content): Generator<readonly [string, unknown]> {
    for (const whole of [...entries, ...queue]) {
      for (const [id, medium] of withoutMedia(whole).media) {
        if (!this.media.has(id)) yield [this.key("media") + id, medium];
        this.media.set(id, medium);
      }
    }
  }

  private list(title: string | undefined, writes: Map<string, unknown>): void {
    const { id } = this;
    const summary = title === undefined ? title : { id, title: title.slice(0, LONGEST_TITLE), updatedAt: Date.now() };
    writes.set(this.key("title"), summary).set(this.archive.key("open"), id);
    this.onListed(summary);
  }

  /** With its media. What is unchanged stays the pane's own object, so that it is not drawn again. */
  private async whole(stored: Content, own: Content): Promise<Content> {
    const { records } = this.archive;
    for (const key of await records.keys(this.key("media"))) {
      const id = key.slice(this.key("media").length);
      if (!this.media.has(id)) this.media.set(id, await records.read(key, z.custom<JsonObject>(isObject)));
    }
    const restore = <Item extends Identified>(items: readonly Item[], known: readonly Item[]) => {
      const byId = new Map(known.map((item) => [item.id, item]));
      return items.map((item) => {
        const same = byId.get(item.id);
        return same && isEqual(withoutMedia(same).item, item) ? same : withMedia(item, this.media);
      });
    };
    return {
      entries: restore(stored.entries, own.entries),
      queue: restore(stored.queue, own.queue),
      mode: stored.mode,
    };
  }
}
