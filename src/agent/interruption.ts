import { messageOf } from "../base/wording.ts";
import { ModelError } from "../model/model.ts";
import type { NoticeEntry, Stamp } from "./entries.ts";
import { Halt, Unpriced } from "./halt.ts";

export const causeOf = (thrown: unknown, signal: AbortSignal): unknown => (signal.aborted ? signal.reason : thrown);

export const isStop = (cause: unknown): boolean => cause instanceof DOMException && cause.name === "AbortError";

/** What the user is told of a run that did not finish. */
export function noticeOf(thrown: unknown, signal: AbortSignal): Omit<NoticeEntry, keyof Stamp | "kind"> {
  const error = causeOf(thrown, signal);
  if (isStop(error)) return { tone: "info", text: "Stopped.", resume: "continue" };
  const unpriced = error instanceof Unpriced ? error.model : undefined;
  if (error instanceof Halt) return { tone: "warning", text: `Paused. ${error.message}`, resume: "continue", unpriced };
  const failure = error instanceof ModelError ? error.failure : undefined;
  return { tone: "error", text: messageOf(error), resume: "retry", failure };
}
