import { type Entry, entriesOf, MAIN_THREAD, type RoundEntry, VERDICT_NAMES } from "../../agent/entries.ts";
import { withAnd } from "../../base/wording.ts";
import { entriesOfRun, rowsIn } from "./outline.ts";

export const STAGE_NAMES: Readonly<Record<RoundEntry["stage"], string>> = {
  checking: "checking the numbers",
  looking: "reading the screenshots",
  reviewing: "the Reviewer is reading",
  fixing: "fixing what was found",
  done: "done",
  interrupted: "interrupted",
};

/** The card or question that nothing can go on without. */
export const awaitedEntry = (entries: readonly Entry[]): Entry | undefined =>
  entries.findLast((entry) => "status" in entry && entry.status === "waiting");

const latestRun = (entries: readonly Entry[]) => entriesOfRun(entries.at(-1)?.run ?? "")(entries);

/** Who is doing what, or undefined while the main agent is simply at work. */
export function stageOf(entries: readonly Entry[]): string | undefined {
  const run = latestRun(entries);
  const cards = entriesOf(run, "card");
  const awaited = awaitedEntry(entries);
  if (awaited?.kind === "question") return "Waiting for your answer";
  if (awaited) {
    const queued = cards.filter(({ status }) => status === "queued").length;
    return `Waiting for your approval${queued > 0 ? `, ${queued} more after it` : ""}`;
  }
  if (cards.some(({ status }) => status === "applying")) return "Applying the change";
  if (entriesOf(run, "send").at(-1)?.status === "sending") return "Waiting for the connector";
  const round = entriesOf(run, "round").at(-1);
  const isVerifying = round && round.stage !== "done" && round.stage !== "interrupted";
  if (isVerifying && round.stage !== "fixing") return `Verifying: ${STAGE_NAMES[round.stage]}`;
  const working = entriesOf(run, "subagent").filter(({ ending }) => ending === undefined);
  if (working.length > 0)
    return `${withAnd(working.map(({ name }) => name))} ${working.length > 1 ? "are" : "is"} working`;
  return isVerifying ? "Fixing what verification found" : undefined;
}

function outcomeOf(entry: Entry | undefined): string {
  switch (entry?.kind) {
    case "summary":
      return `${VERDICT_NAMES[entry.verdict.kind]}. ${entry.text}`;
    case "reply":
    case "notice":
      return entry.text;
    case "plan":
      return `${entry.review ? "Plan reviewed" : "Plan ready"}: ${entry.plan.title}`;
    case "subagent":
      return `${entry.name} has ended.`;
    case "card":
      return `${entry.preview.title}: ${entry.status}.`;
    default:
      return "";
  }
}

export function announcementOf(entries: readonly Entry[], running: boolean): string {
  if (running || awaitedEntry(entries)) return stageOf(entries) ?? "Working";
  return outcomeOf(rowsIn(MAIN_THREAD)(entries).findLast(({ kind }) => kind !== "call"));
}
