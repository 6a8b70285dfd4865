import { type Entry, entriesOf } from "../../agent/entries.ts";
import type { Draft } from "../assistant.ts";
import { parseCommand } from "./command-list.ts";

/** What a run is asked to do, as data, so that asking does not load the code that does it. */
export type Request =
  | { readonly kind: "answer" | "init" | "verify" }
  | { readonly kind: "plan"; readonly task: string }
  | { readonly kind: "agent"; readonly role: string; readonly task: string }
  | { readonly kind: "review-plan"; readonly plan: string };

/** For a message, or a command that a model works on. */
export function requestFor({ text, selection }: Draft): Request {
  const command = parseCommand(text);
  if (!command) return { kind: "answer" };
  const { name, argument } = command;
  const task = selection ? `${argument}\n[Selected: ${selection}]` : argument;
  return name === "init"
    ? { kind: "init" }
    : name === "plan"
      ? { kind: "plan", task }
      : { kind: "agent", role: name, task };
}

/** What a stored run was asked to do. Undefined if no model was to work on it. */
export function requestOf(entries: readonly Entry[], run: string): Request | undefined {
  const own = entries.filter((entry) => entry.run === run);
  const [asked] = entriesOf(own, "user");
  if (asked) return requestFor(asked);
  const parents = entriesOf(own, "subagent").map(({ parent }) => parent);
  const plan = entriesOf(entries, "plan").find(({ id }) => parents.includes(id));
  return plan && { kind: "review-plan", plan: plan.id };
}

/** What the latest /init drafted, if it finished and its draft has not been saved. */
export function unsavedMemoryDraft(entries: readonly Entry[]): string | undefined {
  const run = entriesOf(entries, "user").findLast((asked) => requestFor(asked).kind === "init")?.run;
  const own = entries.filter((entry) => entry.run === run);
  if (entriesOf(own, "card").some(({ status }) => status === "applied")) return undefined;
  return entriesOf(own, "subagent").findLast(({ ending }) => ending === "finished")?.report;
}
