import { type IDBPDatabase, openDB } from "idb";
import { raceSignal } from "race-signal";

const TABLE = "records";
/** A blocked IndexedDB may never answer at all. */
const OPEN_TIMEOUT_MS = 5_000;

/** IndexedDB. `partition` keeps apart what Office says must be kept apart. */
export function browserStorage(partition: string): Storage {
  let opening: Promise<IDBPDatabase> | undefined;
  const open = async () =>
    openDB(`${partition}crossfoot`, 1, { upgrade: (created) => void created.createObjectStore(TABLE) });
  const database = () => {
    opening ??= raceSignal(open(), AbortSignal.timeout(OPEN_TIMEOUT_MS));
    return opening;
  };
  return {
    get: async (key) => (await database()).get(TABLE, key),
    set: async (key, value) => void (await (await database()).put(TABLE, value, key)),
    delete: async (key) => (await database()).delete(TABLE, key),
    keys: async (prefix) =>
      (await (await database()).getAllKeys(TABLE, IDBKeyRange.bound(prefix, `${prefix}\uffff`))).map(String),
  };
}

/** Values by key. Any call may reject, since a browser can block storage or run out of it. */
export interface Storage {
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown): Promise<void>;
  delete(key: string): Promise<void>;
  keys(prefix: string): Promise<string[]>;
}

/** Lasts as long as the process. The command line uses it. */
export function memoryStorage(): Storage {
  const values = new Map<string, unknown>();
  return {
    get: async (key) => values.get(key),
    set: async (key, value) => void values.set(key, value),
    delete: async (key) => void values.delete(key),
    keys: async (prefix) => [...values.keys()].filter((key) => key.startsWith(prefix)),
  };
}
