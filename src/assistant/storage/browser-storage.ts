import { type IDBPDatabase, openDB } from "idb";
import { raceSignal } from "race-signal";
import type { Storage } from "./storage.ts";

const TABLE = "records";
/** A blocked IndexedDB may never answer at all. */
const OPEN_TIMEOUT_MS = 5_000;

/** IndexedDB, BroadcastChannel and Web Locks. `partition` keeps apart what Office says must be kept apart. */
export function browserStorage(partition: string): Storage {
  const name = `${partition}crossfoot`;
  let opening: Promise<IDBPDatabase> | undefined;
  const open = async () => openDB(name, 1, { upgrade: (created) => void created.createObjectStore(TABLE) });
  const database = () => {
    opening ??= raceSignal(open(), AbortSignal.timeout(OPEN_TIMEOUT_MS));
    return opening;
  };
  return {
    get: async (key) => (await database()).get(TABLE, key),
    keys: async (prefix) =>
      (await (await database()).getAllKeys(TABLE, IDBKeyRange.bound(prefix, `${prefix}\uffff`))).map(String),
    async update(keys, change) {
      const { store, done } = (await database()).transaction(TABLE, "readwrite");
      const write = async () => {
        const writes = [...change(await Promise.all(keys.map((key) => store.get(key))))];
        await Promise.all(
          writes.map(([key, value]) => (value === undefined ? store.delete(key) : store.put(value, key))),
        );
      };
      await Promise.all([write(), done]);
    },
    channel(onPost) {
      const channel = new BroadcastChannel(name);
      channel.onmessage = ({ data }) => onPost(data);
      return { post: (keys) => channel.postMessage(keys), close: () => channel.close() };
    },
    lock: (lock, options) =>
      new Promise((resolve, reject) => {
        navigator.locks
          .request(`${name}:${lock}`, options, (held) => (held ? new Promise<void>(resolve) : resolve(undefined)))
          .catch((error) => ("signal" in options && options.signal.aborted ? resolve(undefined) : reject(error)));
      }),
  };
}
