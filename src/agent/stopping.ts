/** Settles as the promise does, or rejects at once on Stop. */
export function untilStopped<Result>(promise: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = () => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
  });
}

/** Code ended the run, for a reason that the message gives to the user. Continue takes it up again. */
export class Halt extends Error {
  override readonly name = "Halt";
}
