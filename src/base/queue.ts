import pLimit from "p-limit";
import { raceSignal } from "race-signal";

/** Runs jobs one at a time. One that is aborted in line never starts, and one that has started is waited for. */
export function serialQueue() {
  const limit = pLimit(1);
  return async <Result>(job: () => Promise<Result>, signal?: AbortSignal): Promise<Result> => {
    const ahead = limit(() => undefined);
    const result = limit(() => {
      signal?.throwIfAborted();
      return job();
    });
    result.catch(() => undefined);
    await raceSignal(ahead, signal);
    return result;
  };
}
