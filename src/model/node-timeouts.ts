interface Dispatcher {
  dispatch(options: object, handler: unknown): boolean;
}

/** Node's fetch gives up by itself after this much silence. */
const NODE_IDLE_MS = 300_000;
/** Where Node keeps the dispatcher that its fetch would use, a proxy's included. */
const GLOBAL_DISPATCHER = Symbol.for("undici.globalDispatcher.1");

const dispatcher: Dispatcher = {
  dispatch: (options, handler) =>
    (Reflect.get(globalThis, GLOBAL_DISPATCHER) as Dispatcher).dispatch(
      { ...options, headersTimeout: 0, bodyTimeout: 0 },
      handler,
    ),
};

/** Options that let a fetch be silent for this long. A browser has no such limit, and ignores them. */
export const untimed = (idleMs: number): object => (idleMs < NODE_IDLE_MS ? {} : { dispatcher });
