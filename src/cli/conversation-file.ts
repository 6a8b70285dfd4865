import { randomUUID } from "node:crypto";
import { realpath } from "node:fs/promises";
import { join, parse, resolve } from "node:path";
import { descendsFrom, likenessOf } from "../assistant/storage/likeness.ts";
import { memoryStorage } from "../assistant/storage/storage.ts";
import { messageOf } from "../base/wording.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import {
  type Conversation,
  checksumOf,
  decodeConversation,
  encodeConversation,
  type Seen,
} from "./conversation-format.ts";
import { report, UsageError } from "./terminal.ts";
import { bytesAt, causeOf, requireWritable, writeFile, writeNew } from "./workbook-file.ts";

const VERSIONS_KEPT = 20;
/** It holds cell contents, so a new one is for its owner alone. */
const PRIVATE = 0o600;

/** A workbook, and the file that holds it if there is one. */
export interface Version {
  readonly snapshot: Snapshot;
  readonly file?: { readonly path: string; readonly bytes: Uint8Array };
}

const placeOf = (path: string): Promise<string> => realpath(path).catch(() => resolve(path));

const seenAs = async ({ snapshot, file }: Version): Promise<Seen> => ({
  ...likenessOf(snapshot),
  ...(file && { path: await placeOf(file.path), checksum: checksumOf(file.bytes) }),
});

/** A conversation and its journal, kept between calls of `run`. Settings, and so the key, are no part of it. */
export class ConversationFile {
  readonly storage = memoryStorage();
  readonly identity: string;
  private seen: readonly Seen[];

  private constructor(
    private readonly path: string,
    private readonly atStart: Buffer | undefined,
    stored: Conversation | undefined,
  ) {
    this.identity = stored?.identity ?? randomUUID();
    this.seen = stored?.seen ?? [];
  }

  /** A file that is missing or empty starts a conversation. Any other that is not one is refused, and left alone. */
  static async open(path: string, workbooks: readonly (string | undefined)[]): Promise<ConversationFile> {
    const places = await Promise.all(workbooks.map((other) => other && placeOf(other)));
    if (places.includes(await placeOf(path)))
      throw new UsageError(`${path} is the workbook. Give --conversation a file of its own, such as chat.json.`);
    await requireWritable(path);
    try {
      const bytes = await bytesAt(path);
      const stored = bytes?.length ? decodeConversation(bytes) : undefined;
      const file = new ConversationFile(path, bytes, stored);
      await file.storage.update([], () => new Map(Object.entries(stored?.records ?? {})));
      return file;
    } catch (error) {
      throw new UsageError(`Cannot read ${path}: ${causeOf(error)}`);
    }
  }

  /** Refuses another workbook. True if this one is not as the last call left it, which is then reported. */
  async takeUp(version: Version): Promise<boolean> {
    const [now, last] = [await seenAs(version), this.seen.at(-1)];
    const isEarlier = descendsFrom(version.snapshot);
    // Every workbook descends from a blank one, which can be known only by where it was saved.
    const isKnown = this.seen.some(
      (seen) => seen.content === now.content || (seen.marks.length > 0 ? isEarlier(seen) : seen.path === now.path),
    );
    const name = version.file?.path ?? "a blank workbook";
    if (last && !isKnown)
      throw new UsageError(
        `${this.path} is a conversation about ${last.path ?? "a blank workbook"}, and ${name} is another workbook. Give that one, or a new --conversation file.`,
      );
    this.note(now);
    if (!last || last.checksum === now.checksum) return false;
    report(
      last.path === now.path
        ? `Warning: ${name} has changed since the conversation last had it. The agent is told.`
        : `Warning: the conversation left off with ${last.path ?? "a blank workbook"}, and ${name} differs from it. The agent is told.`,
      "yellow",
    );
    return true;
  }

  /** False if it is not where the command was told to put it, which is then reported. Never throws. */
  async save(saved: Version | undefined, apiKey: string): Promise<boolean> {
    const { path, storage, identity, atStart } = this;
    try {
      if (saved) this.note(await seenAs(saved));
      const keys = (await storage.keys("")).filter((key) => key.includes(`:${identity}:`));
      const records = Object.fromEntries(await Promise.all(keys.map(async (key) => [key, await storage.get(key)])));
      const bytes = encodeConversation({ identity, seen: [...this.seen], records }, apiKey);
      const now = await bytesAt(path);
      if (!now || atStart?.equals(now)) return await writeFile(path, bytes, PRIVATE).then(() => true);
      const { dir, name, ext } = parse(path);
      const other = await writeNew(join(dir, name), ext, bytes, PRIVATE);
      report(`${path} was saved by something else meanwhile, so this conversation is saved as ${other}.`, "red");
    } catch (error) {
      report(`The conversation could not be saved: ${messageOf(error)}`, "red");
    }
    return false;
  }

  private note(seen: Seen): void {
    this.seen = [...this.seen.filter(({ checksum }) => checksum !== seen.checksum), seen].slice(-VERSIONS_KEPT);
  }
}
