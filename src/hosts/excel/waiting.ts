const LONGEST_TASK_MS = 15;
let lastPause = 0;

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
