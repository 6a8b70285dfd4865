import { z } from "zod";
import type { Attachment } from "../../agent/attachment.ts";
import type { Change } from "../../agent/change.ts";
import type { Entry } from "../../agent/entries.ts";
import type { Queued } from "../assistant.ts";

/** Only Crossfoot writes these, so their outline is checked and not every field. */
export const outlined = <Item>(outline: z.ZodType) => z.custom<Item>((item) => outline.safeParse(item).success);

export const conversationSchema = z.object({
  entries: z.array(
    outlined<Entry>(z.object({ kind: z.string(), id: z.string(), thread: z.string(), run: z.string() })),
  ),
  queue: z.array(outlined<Queued>(z.object({ id: z.string(), text: z.string() }))).default([]),
  mode: z.enum(["work", "plan"]),
  /** A pane is running it, or was until it closed. */
  running: z.boolean(),
  /** The id of that run. */
  run: z.string().optional(),
  /** New with each write, so that a pane can tell whether another has written. */
  revision: z.string().default(""),
});

export const summarySchema = z.object({ id: z.string(), title: z.string(), updatedAt: z.number() });

export const attachmentsSchema = z.array(outlined<Attachment>(z.object({ kind: z.string(), name: z.string() })));

/** The text that has streamed so far, by thread. */
export const streamSchema = z.record(z.string(), z.string());

export const journalSchema = z.array(
  outlined<Change>(z.object({ id: z.string(), inverse: z.array(z.unknown()), result: z.array(z.unknown()) })),
);
