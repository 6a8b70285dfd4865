import { onTestFinished } from "vitest";
import { startHarness } from "./harness.ts";

/** `startHarness`, closed when the test ends. */
export async function harness(speakers, options) {
  const started = await startHarness(speakers, options);
  onTestFinished(started.close);
  return started;
}
