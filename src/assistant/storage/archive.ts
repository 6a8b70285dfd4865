import { z } from "zod";
import { entriesOf } from "../../agent/entries.ts";
import type { ConversationSummary } from "../assistant.ts";
import { damaged, type Records } from "./records.ts";
import { conversationSchema, journalSchema, summarySchema } from "./schemas.ts";

const OF_A_CONVERSATION = ["title", "conversation", "draft", "attached", "stream"] as const;

/** `stop` is only ever posted. */
export type Kind = (typeof OF_A_CONVERSATION)[number] | "media" | "stop" | "open" | "journal" | "review";

/** The records of one workbook, filed under its identity. */
export class Archive {
  constructor(
    readonly records: Records,
    private readonly workbook: string,
  ) {}

  key(kind: Kind, id = ""): string {
    return `${kind}:${this.workbook}:${id}`;
  }

  /** Calls back when another pane has written a record of this kind. */
  listen(kind: Kind, listener: () => void): void {
    this.records.listen((keys) => keys.some((key) => key.startsWith(this.key(kind))) && listener());
  }

  /** Newest first. */
  async summaries(): Promise<ConversationSummary[]> {
    const keys = await this.records.keys(this.key("title"));
    const summaries = await Promise.all(keys.map((key) => this.records.read(key, summarySchema)));
    return summaries.flatMap((summary) => summary ?? []).sort((a, b) => b.updatedAt - a.updatedAt);
  }

  openConversationId(): Promise<string | undefined> {
    return this.records.read(this.key("open"), z.string());
  }

  saveOpenConversationId(id: string): Promise<void> {
    return this.records.write(new Map([[this.key("open"), id]]));
  }

  /** With every other record that holds its cell contents: its media, its changes in the journal, and its review. */
  async deleteConversation(id: string): Promise<void> {
    const { records } = this;
    const [conversation, journal, review] = [this.key("conversation", id), this.key("journal"), this.key("review")];
    const media = await records.keys(this.key("media", `${id}:`));
    const own = [...OF_A_CONVERSATION.map((kind) => this.key(kind, id)), ...media];
    await records.transact([conversation, journal, review], (read) => {
      const entries = read(conversation, conversationSchema)?.entries ?? [];
      const writes = new Map<string, unknown>([...own, ...own.map(damaged)].map((key) => [key, undefined]));
      const cards = new Set(entriesOf(entries, "card").flatMap((card) => [card.id, card.change]));
      const kept = read(journal, journalSchema)?.filter((change) => !cards.has(change.id));
      writes.set(journal, kept?.length ? kept : undefined);
      const reviewedIn = read(review, z.object({ run: z.string() }))?.run;
      if (entries.some(({ run }) => run === reviewedIn)) writes.set(review, undefined);
      return writes;
    });
  }
}
