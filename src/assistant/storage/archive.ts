import { z } from "zod";
import type { Change } from "../../agent/change.ts";
import type { Entry, Mode } from "../../agent/entries.ts";
import { isObject, type JsonObject } from "../../base/json.ts";
import type { WorkbookReader } from "../../workbook/workbook.ts";
import type { ConversationSummary } from "../assistant.ts";
import { withMedia, withoutMedia } from "./media.ts";
import type { Records } from "./records.ts";

/** The journal is written whole before every change, so it cannot grow without end. */
const CHANGES_KEPT = 300;

export interface StoredConversation {
  readonly entries: readonly Entry[];
  readonly mode: Mode;
  /** It was saved in mid-run. */
  readonly running: boolean;
}

// Only Crossfoot writes these, so their outline is checked and not every field.
const outlined = <Item>(outline: z.ZodType) => z.array(z.custom<Item>((item) => outline.safeParse(item).success));
const conversationSchema = z.object({
  entries: outlined<Entry>(z.object({ kind: z.string(), id: z.string(), thread: z.string(), run: z.string() })),
  mode: z.enum(["work", "plan"]),
  running: z.boolean(),
});
const journalSchema = outlined<Change>(
  z.object({ id: z.string(), inverse: z.array(z.unknown()), result: z.array(z.unknown()) }),
);
const summarySchema = z.object({ id: z.string(), title: z.string(), updatedAt: z.number() });

/** One workbook's conversations and journal, filed under where the file is now, so that they follow a Save As. */
export class Archive {
  constructor(
    private readonly records: Records,
    private readonly workbook: WorkbookReader,
    /** Stands in for the location of a workbook that has never been saved. */
    private readonly name: string,
  ) {}

  private async key(kind: string, id = ""): Promise<string> {
    const location = await this.workbook.location().catch(() => undefined);
    return `${kind}:${encodeURIComponent(location ?? `unsaved/${this.name}`)}:${id}`;
  }

  async summaries(): Promise<ConversationSummary[]> {
    const keys = await this.records.keys(await this.key("title"));
    const summaries = await Promise.all(keys.map((key) => this.records.read(key, summarySchema)));
    return summaries.flatMap((summary) => summary ?? []).sort((a, b) => b.updatedAt - a.updatedAt);
  }

  async conversation(id: string): Promise<StoredConversation | undefined> {
    const stored = await this.records.read(await this.key("conversation", id), conversationSchema);
    if (!stored) return undefined;
    const prefix = await this.key("media", `${id}:`);
    const media = new Map<string, JsonObject | undefined>();
    for (const key of await this.records.keys(prefix))
      media.set(key.slice(prefix.length), await this.records.read(key, z.custom<JsonObject>(isObject)));
    return { ...stored, entries: stored.entries.map((entry) => withMedia(entry, media)) };
  }

  async saveConversation(summary: ConversationSummary, conversation: StoredConversation): Promise<void> {
    const split = conversation.entries.map(withoutMedia);
    const prefix = await this.key("media", `${summary.id}:`);
    const stored = new Set(await this.records.keys(prefix));
    for (const [id, medium] of new Map(split.flatMap(({ media }) => [...media])))
      if (!stored.has(prefix + id)) await this.records.write(prefix + id, medium);
    const entries = split.map(({ entry }) => entry);
    await this.records.write(await this.key("conversation", summary.id), { ...conversation, entries });
    await this.records.write(await this.key("title", summary.id), summary);
  }

  async deleteConversation(id: string): Promise<void> {
    await this.records.delete(await this.key("title", id));
    await this.records.delete(await this.key("conversation", id));
    for (const key of await this.records.keys(await this.key("media", `${id}:`))) await this.records.delete(key);
  }

  async openConversationId(): Promise<string | undefined> {
    return this.records.read(await this.key("open"), z.string());
  }

  async saveOpenConversationId(id: string): Promise<void> {
    await this.records.write(await this.key("open"), id);
  }

  async journal(): Promise<Change[]> {
    return (await this.records.read(await this.key("journal"), journalSchema)) ?? [];
  }

  async saveJournal(changes: readonly Change[]): Promise<void> {
    await this.records.write(await this.key("journal"), changes.slice(-CHANGES_KEPT));
  }
}
