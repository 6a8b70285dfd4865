import { createHash } from "node:crypto";
import { z } from "zod";
import { STORED_VERSION } from "../assistant/storage/migrations.ts";
import { isObject, parseJson } from "../base/json.ts";
import { withoutKey } from "../model/secrets.ts";

const FORMAT = "crossfoot conversation";

const seenSchema = z.object({
  /** Absent for a workbook that was never saved, as is its `checksum`. */
  path: z.string().optional(),
  checksum: z.string().optional(),
  content: z.string().optional(),
  marks: z.array(z.string()).readonly(),
});

const contentSchema = z.object({
  /** What the records are filed under. */
  identity: z.uuid(),
  /** The workbook as calls have found and left it, oldest first. */
  seen: z.array(seenSchema),
  records: z.record(z.string(), z.unknown()),
});

const envelope = z.object({ format: z.literal(FORMAT), version: z.int(), checksum: z.string(), content: z.unknown() });

export type Seen = z.infer<typeof seenSchema>;
export type Conversation = z.infer<typeof contentSchema>;

export const checksumOf = (data: Uint8Array | string): string => createHash("sha256").update(data).digest("hex");

/** The key is taken out of what was said. The journal must restore cells exactly, and holds only what they held. */
export function encodeConversation({ records, ...rest }: Conversation, apiKey: string): Uint8Array {
  const asJson = (record: unknown, secret: string) =>
    JSON.stringify(record, function (this: Record<string, unknown>, name, value) {
      // A Buffer's own toJSON has been applied to `value` already.
      const given = this[name];
      if (given instanceof Uint8Array) return { $base64: Buffer.from(given).toString("base64") };
      return typeof value === "string" ? withoutKey(value, secret) : value;
    });
  const plain = Object.entries(records).map(([key, record]) => [
    key,
    JSON.parse(asJson(record, key.startsWith("journal:") ? "" : apiKey)),
  ]);
  const content = { ...rest, records: Object.fromEntries(plain) };
  const checksum = checksumOf(JSON.stringify(content));
  return Buffer.from(`${JSON.stringify({ format: FORMAT, version: STORED_VERSION, checksum, content })}\n`);
}

const withBytes = (_name: string, value: unknown): unknown =>
  isObject(value) && typeof value.$base64 === "string" ? new Uint8Array(Buffer.from(value.$base64, "base64")) : value;

/** Records are checked only in outline when they are read, so the checksum is what keeps a damaged one from the model. */
export function decodeConversation(bytes: Uint8Array): Conversation {
  const file = envelope.safeParse(parseJson(new TextDecoder().decode(bytes))).data;
  if (file && file.version > STORED_VERSION) throw new Error("a newer Crossfoot saved it. Update to use it.");
  const text = JSON.stringify(file?.content ?? null);
  const content = file?.checksum === checksumOf(text) && contentSchema.safeParse(JSON.parse(text, withBytes)).data;
  if (!content) throw new Error("it is damaged, or is not a conversation. Name a new file to start afresh.");
  return content;
}
