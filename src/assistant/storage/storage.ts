/** By key. Undefined deletes. */
export type Writes = ReadonlyMap<string, unknown>;

/** A pane's line to the others. It does not hear itself. */
export interface Channel {
  post(keys: readonly string[]): void;
  close(): void;
}

export type Release = () => void;
export type LockOptions = { readonly ifAvailable: true } | { readonly signal: AbortSignal };

/** What all panes share. Any call may reject, since a browser can block storage or run out of it. */
export interface Storage {
  get(key: string): Promise<unknown>;
  keys(prefix: string): Promise<string[]>;
  /** One transaction: reads the keys, and makes the writes that `change` gives for their values. */
  update(keys: readonly string[], change: (values: readonly unknown[]) => Writes): Promise<void>;
  channel(onPost: (keys: readonly string[]) => void): Channel;
  /** Held until it is released or the pane closes. Undefined if it is not available, or the wait is given up. */
  lock(name: string, options: LockOptions): Promise<Release | undefined>;
}

function memoryLocks(): Storage["lock"] {
  // By name: the holder, and then those that wait.
  const lines = new Map<string, (() => void)[]>();
  return async (name, options) => {
    const line = lines.get(name) ?? [];
    lines.set(name, line);
    if ("signal" in options ? options.signal.aborted : line.length > 0) return undefined;
    return new Promise((resolve) => {
      const leave = () => line.includes(grant) && line.splice(line.indexOf(grant), 1);
      const grant = () => resolve(() => void (leave() && line[0]?.()));
      const giveUp = () => line[0] !== grant && leave() && resolve(undefined);
      if ("signal" in options) options.signal.addEventListener("abort", giveUp);
      if (line.push(grant) === 1) grant();
    });
  };
}

/** Lasts as long as the process. The command line uses it. */
export function memoryStorage(): Storage {
  const values = new Map<string, unknown>();
  const listeners = new Set<(keys: readonly string[]) => void>();
  return {
    get: async (key) => values.get(key),
    keys: async (prefix) => [...values.keys()].filter((key) => key.startsWith(prefix)),
    async update(keys, change) {
      for (const [key, value] of change(keys.map((key) => values.get(key)))) {
        if (value === undefined) values.delete(key);
        else values.set(key, value);
      }
    },
    channel(onPost) {
      listeners.add(onPost);
      return {
        post(keys) {
          for (const listener of listeners) if (listener !== onPost) listener(keys);
        },
        close: () => void listeners.delete(onPost),
      };
    },
    lock: memoryLocks(),
  };
}
