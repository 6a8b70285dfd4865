import { noop } from "es-toolkit";
import { atom } from "nanostores";
import pLimit from "p-limit";
import { z } from "zod";
import { migrate, STORED_VERSION } from "./migrations.ts";
import type { Channel, LockOptions, Release, Storage, Writes } from "./storage.ts";

const envelope = z.object({ version: z.int().positive(), data: z.unknown() });

const LOST_ON_RELOAD = "Crossfoot still works, but settings and conversations will not survive a reload.";

function describeFailure(error: unknown): string {
  const isFull = error instanceof Error && error.name === "QuotaExceededError";
  return isFull
    ? `Storage is full. ${LOST_ON_RELOAD} Delete old conversations to make room.`
    : `Storage is blocked. ${LOST_ON_RELOAD}`;
}

export const damaged = (key: string): string => `damaged:${key}`;

/** Gives one of the records that a transaction began with. */
export type Read = <Data>(key: string, schema: z.ZodType<Data>) => Data | undefined;

/**
 * Versioned records, shared with the other panes. No call rejects: a failure becomes `problem`, and what could not be
 * written is kept in memory, where later calls find it.
 */
export class Records {
  readonly problem = atom<string | undefined>(undefined);
  /** What a newer Crossfoot wrote is never overwritten. */
  private readonly newer = new Set<string>();
  private readonly unsaved = new Map<string, unknown>();
  private readonly listeners = new Set<(keys: readonly string[]) => void>();
  private readonly inTurn = pLimit(1);
  private channel?: Channel;

  constructor(private readonly storage: Storage) {
    this.channel = storage.channel((keys) => {
      for (const listener of [...this.listeners]) listener(keys);
    });
  }

  async read<Data>(key: string, schema: z.ZodType<Data>): Promise<Data | undefined> {
    const stored = this.unsaved.has(key) ? this.unsaved.get(key) : await this.storage.get(key).catch(this.fail);
    const data = this.unwrap(key, stored, schema);
    // A transaction sets a damaged record aside.
    return data === undefined && stored !== undefined ? this.update(key, schema, (same) => same) : data;
  }

  async keys(prefix: string): Promise<string[]> {
    const stored = (await this.storage.keys(prefix).catch(this.fail)) ?? [];
    const unsaved = [...this.unsaved].filter(([key, value]) => key.startsWith(prefix) && value !== undefined);
    return [...stored.filter((key) => !this.unsaved.has(key)), ...unsaved.map(([key]) => key)];
  }

  write(writes: Writes): Promise<void> {
    return this.transact([], () => writes);
  }

  /** Changes a record as it is stored now, whoever wrote it last. To return what was given writes nothing. */
  async update<Data, Next extends Data | undefined>(
    key: string,
    schema: z.ZodType<Data>,
    change: (stored: Data | undefined) => Next,
  ): Promise<Next> {
    let next!: Next;
    await this.transact([key], (read) => {
      const stored = read(key, schema);
      next = change(stored);
      return new Map(next === stored ? [] : [[key, next]]);
    });
    return next;
  }

  /** Reads and writes with no other pane's write in between. `change` is called once, and must not throw. */
  transact(keys: readonly string[], change: (read: Read) => Writes): Promise<void> {
    return this.inTurn(async () => {
      let writes: Writes | undefined;
      const savable = (all: Writes) => new Map([...all].filter(([key]) => !this.newer.has(key)));
      const failure = await this.storage
        .update(keys, (values) => {
          writes = this.writesOf(keys, values, change);
          return savable(writes);
        })
        .then(noop, describeFailure);
      writes ??= this.writesOf(keys, [], change);
      for (const [key, value] of writes) {
        if (failure || this.newer.has(key)) this.unsaved.set(key, value);
        else this.unsaved.delete(key);
      }
      if (failure) return this.problem.set(failure);
      if (writes.size === 0) return;
      this.post([...writes.keys()]);
      if (this.problem.get()?.includes(LOST_ON_RELOAD)) await this.saveLate(savable(this.unsaved));
    });
  }

  /** Calls back with the keys that another pane has written or posted. */
  listen(listener: (keys: readonly string[]) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  post(keys: readonly string[]): void {
    this.channel?.post(keys);
  }

  /** A pane whose storage is blocked shares nothing, so every lock is its own. */
  lock(name: string, options: LockOptions): Promise<Release | undefined> {
    return this.storage.lock(name, options).catch(() => noop);
  }

  async close(): Promise<void> {
    await this.inTurn(noop);
    this.channel?.close();
    this.channel = undefined;
  }

  private fail = (error: unknown): undefined => void this.problem.set(describeFailure(error));

  private writesOf(keys: readonly string[], values: readonly unknown[], change: (read: Read) => Writes): Writes {
    const byKey = new Map(keys.map((key, index) => [key, values[index]]));
    const writes = new Map<string, unknown>();
    const read: Read = (key, schema) => {
      const stored = (this.unsaved.has(key) ? this.unsaved : byKey).get(key);
      const data = this.unwrap(key, stored, schema);
      if (data === undefined && stored !== undefined && !this.newer.has(key))
        writes.set(damaged(key), stored).set(key, undefined);
      return data;
    };
    for (const [key, data] of change(read))
      writes.set(key, data === undefined ? undefined : { version: STORED_VERSION, data });
    return writes;
  }

  private unwrap<Data>(key: string, stored: unknown, schema: z.ZodType<Data>): Data | undefined {
    if (stored === undefined) return undefined;
    const kind = key.split(":", 1).join();
    const record = envelope.safeParse(stored).data;
    const isNewer = record !== undefined && record.version > STORED_VERSION;
    const parsed = record && !isNewer ? schema.safeParse(migrate(kind, record.version, record.data)) : undefined;
    if (parsed?.success) return parsed.data;
    if (isNewer) this.newer.add(key);
    const cause = isNewer
      ? "saved by a newer Crossfoot, and is left as it is. Update to use it"
      : "damaged, and has been set aside";
    this.problem.set(`Some stored data (${kind}) was ${cause}.`);
    return undefined;
  }

  /** Storage has taken a write again, so it may now have room for those that it refused. */
  private async saveLate(writes: Writes): Promise<void> {
    await this.storage
      .update([], () => writes)
      .then(() => {
        for (const key of writes.keys()) this.unsaved.delete(key);
        this.problem.set(undefined);
        this.post([...writes.keys()]);
      }, this.fail);
  }
}
