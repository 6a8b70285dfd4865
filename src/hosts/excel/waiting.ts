const LONGEST_TASK_MS = 15;
let lastPause = 0;

export const sleep = (milliseconds: number): Promise<void> => new Promise((wake) => setTimeout(wake, milliseconds));

/** Uses a message, because a hidden pane's timers are throttled. */
export async function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resume) => {
    port1.onmessage = resume;
    port2.postMessage(null);
  });
  port1.close();
}

/** Lets the pane draw if it has not had a turn lately. */
export async function pause(signal?: AbortSignal): Promise<void> {
  if (performance.now() - lastPause > LONGEST_TASK_MS) {
    await nextTask();
    lastPause = performance.now();
  }
  signal?.throwIfAborted();
}

/** Stops waiting on abort. What was waited for goes on, since others may share it. */
export function untilAborted<Result>(wait: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return wait;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    wait.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Runs jobs one after another. A job that is aborted while in line never starts. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<Result>(job: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const previous = this.#last;
    const result = untilAborted(previous, signal).then(job);
    this.#last = Promise.allSettled([previous, result]).then(() => undefined);
    return result;
  }
}
