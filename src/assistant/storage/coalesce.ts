import pLimit from "p-limit";

/** Runs the task one at a time. Calls that come while a run is waiting its turn share that run. */
export function coalesce<Result>(task: () => Promise<Result>): () => Promise<Result> {
  const inTurn = pLimit(1);
  let waiting: Promise<Result> | undefined;
  return () => {
    waiting ??= inTurn(() => {
      waiting = undefined;
      return task();
    });
    return waiting;
  };
}
