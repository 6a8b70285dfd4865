import { Fault } from "./fault.ts";
import type { Call } from "./sdk.ts";

/** Makes one request under an idle watchdog. Throws a Fault, or the signal's reason once stopped. */
export async function* exchange(call: Omit<Call, "onLife">, idleMs: number): AsyncGenerator<unknown> {
  const { send } = await import("./sdk.ts").catch(() => {
    throw new Fault("unreachable", "Crossfoot could not load its own model client");
  });
  call.signal.throwIfAborted();
  const request = new AbortController();
  const stop = () => request.abort(call.signal.reason);
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  const onLife = () => {
    clearTimeout(watchdog);
    if (request.signal.aborted) return;
    watchdog = setTimeout(() => request.abort(new Fault("stalled", `nothing for ${idleMs / 1000} seconds`)), idleMs);
  };
  call.signal.addEventListener("abort", stop);
  onLife();
  try {
    yield* send({ ...call, signal: request.signal, onLife });
  } finally {
    clearTimeout(watchdog);
    call.signal.removeEventListener("abort", stop);
    // Closes the connection when the reader leaves early, so that the provider stops generating.
    request.abort();
  }
}
