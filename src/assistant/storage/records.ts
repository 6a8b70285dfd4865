import { atom } from "nanostores";
import { z } from "zod";
import { migrate, STORED_VERSION } from "./migrations.ts";
import type { Storage } from "./storage.ts";

const envelope = z.object({ version: z.int().positive(), data: z.unknown() });

const LOST_ON_RELOAD = "Crossfoot still works, but settings and conversations will not survive a reload.";

function describeFailure(error: unknown): string {
  const isFull = error instanceof Error && error.name === "QuotaExceededError";
  return isFull
    ? `Storage is full. ${LOST_ON_RELOAD} Delete old conversations to make room.`
    : `Storage is blocked. ${LOST_ON_RELOAD}`;
}

/** Versioned records in storage. No call rejects: a failure becomes `problem`, and the caller carries on. */
export class Records {
  readonly problem = atom<string | undefined>(undefined);
  /** What could not be read is never overwritten. */
  private readonly unreadable = new Set<string>();
  private readonly unsaved = new Set<string>();

  constructor(private readonly storage: Storage) {}

  async read<Data>(key: string, schema: z.ZodType<Data>): Promise<Data | undefined> {
    const stored = await this.storage.get(key).catch((error) => this.problem.set(describeFailure(error)));
    if (stored === undefined) return undefined;
    const kind = key.split(":", 1).join();
    const record = envelope.safeParse(stored).data;
    const parsed =
      record && record.version <= STORED_VERSION
        ? schema.safeParse(migrate(kind, record.version, record.data))
        : undefined;
    if (parsed?.success) return parsed.data;
    const isNewer = record !== undefined && record.version > STORED_VERSION;
    if (isNewer) this.unreadable.add(key);
    else await this.storage.set(`damaged:${key}`, stored).catch(() => this.unreadable.add(key));
    const cause = isNewer
      ? "saved by a newer Crossfoot, and is left as it is. Update to use it"
      : "damaged, and has been set aside";
    this.problem.set(`Some stored data (${kind}) was ${cause}.`);
    return undefined;
  }

  async write(key: string, data: unknown): Promise<void> {
    if (this.unreadable.has(key)) return;
    try {
      await this.storage.set(key, { version: STORED_VERSION, data });
      if (this.unsaved.delete(key) && this.unsaved.size === 0) this.problem.set(undefined);
    } catch (error) {
      this.unsaved.add(key);
      this.problem.set(describeFailure(error));
    }
  }

  delete(key: string): Promise<void> {
    return this.storage.delete(key).catch((error) => this.problem.set(describeFailure(error)));
  }

  keys(prefix: string): Promise<string[]> {
    return this.storage.keys(prefix).catch((error) => {
      this.problem.set(describeFailure(error));
      return [];
    });
  }
}
