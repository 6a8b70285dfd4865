import { attributed } from "../agent/attribution.ts";
import {
  type CardEntry,
  type Entry,
  MAIN_THREAD,
  type RoundEntry,
  type SendEntry,
  VERDICT_NAMES,
  type Verdict,
} from "../agent/entries.ts";
import { describePlan } from "../agent/plan.ts";
import { bulleted, describeConcern, describeReview, otherPoints } from "../agent/review.ts";
import { describeSend, shownJson, TOOL_CHANGED } from "../agent/send-wording.ts";
import { oneLine, quote } from "../analysis/reading/notation.ts";

const STAGES: Readonly<Record<RoundEntry["stage"], string | undefined>> = {
  checking: "checking in code",
  looking: "reading the screenshots",
  reviewing: "with the Reviewer",
  fixing: "fixing what was found",
  done: undefined,
  interrupted: "interrupted",
};

export function describeHarm({ effect }: CardEntry): string[] {
  if (effect?.state !== "ready") return [];
  return [
    ...effect.newErrors.map(({ cells, error }) => `New error: ${error} in ${cells}`),
    ...effect.failingChecks.map(({ cell, label }) => `Check would fail: ${label} (${cell})`),
  ];
}

function describeEffect(card: CardEntry): string[] {
  const { effect } = card;
  if (effect?.state !== "ready") return effect?.state === "unavailable" ? [`Effect unknown: ${effect.reason}`] : [];
  return [
    `Other cells that move: ${effect.moved}`,
    ...effect.outputs.map(
      ({ label, cell, before, after }) => `${label} (${cell}): ${before} → ${after ?? "cannot predict"}`,
    ),
    ...describeHarm(card),
    ...effect.unpredictable.map(({ cells, reason }) => `Cannot predict ${cells}: ${reason}`),
  ];
}

export function describeCard(card: CardEntry): string {
  const { title, rows, cellsNotShown, replacedFormulas, actions, documents } = card.preview;
  const lines = [
    ...rows.map(
      ({ cells, label, before, after }) =>
        `${cells}${label ? ` (${label})` : ""}: ${before || "(blank)"} → ${after || "(blank)"}`,
    ),
    ...(cellsNotShown > 0 ? [`${cellsNotShown} more cells are not listed.`] : []),
    ...actions.map(({ text, cells }) => (cells ? `${cells}: ${text}` : text)),
    ...documents.map((document) => `${document.title} becomes:\n${document.after}`),
    ...(replacedFormulas.length > 0 ? [`Replaces formulas with typed values: ${replacedFormulas.join(", ")}`] : []),
    ...card.notes,
    ...describeEffect(card),
    ...[...card.warnings, ...(card.cautions ?? [])].map((warning) => `Warning: ${warning}`),
  ];
  return [`${card.proposer} proposes: ${title}`, ...lines.map((line) => `  ${line.replaceAll("\n", "\n    ")}`)].join(
    "\n",
  );
}

export function describeSendCard({ recipient, input }: SendEntry): string {
  const { server, address, tool, description, changedParameters } = recipient;
  const lines = [
    ...(changedParameters ? [`Warning: ${TOOL_CHANGED}`, `Its arguments: ${shownJson(changedParameters)}`] : []),
    `Its own description: ${quote(description)}`,
    `This would be sent: ${shownJson(input)}`,
  ];
  const heading = `Crossfoot asks to call ${tool} of the connector ${server} (${address})`;
  return [heading, ...lines].join("\n").replaceAll("\n", "\n  ");
}

function describeVerdict(verdict: Verdict): string {
  const { kind, reason, reviewedBy, problems, judgments } = verdict;
  const lists: [string, string[]][] = [
    ["Problems", problems.map(describeConcern)],
    ["For your judgment", judgments.map(describeConcern)],
    ...otherPoints(verdict),
  ];
  const reviewer = reviewedBy ? ` (reviewed by ${reviewedBy})` : "";
  const shown = (point: string) => attributed(oneLine(point));
  return [
    oneLine(`Verdict: ${VERDICT_NAMES[kind].toLowerCase()}${reviewer}${reason ? `. ${reason}` : ""}`),
    ...lists.flatMap(([heading, points]) => bulleted(`${heading}:`, points.map(shown))),
  ].join("\n");
}

/** Under --approve all nobody sees the card. */
function describeOutcome(card: CardEntry): string {
  const { preview, status, detail } = card;
  const harm = status === "applied" ? [...(card.cautions ?? []), ...describeHarm(card)] : [];
  return [`${preview.title}: ${status}${detail ? ` (${detail})` : ""}`, ...harm].join("\n  ");
}

/** The line for standard error that says where an entry has got to. */
export function progressOf(entry: Entry): string | undefined {
  switch (entry.kind) {
    case "call":
      return entry.outcome?.status === "failed"
        ? `${entry.label}: ${entry.outcome.text.split("\n", 1).join()}`
        : entry.label;
    case "subagent":
      return `${entry.name}: ${entry.ending ?? "started"}`;
    case "card":
      return ["queued", "waiting", "applying"].includes(entry.status) ? undefined : describeOutcome(entry);
    case "send":
      return ["queued", "waiting", "sending"].includes(entry.status) ? undefined : describeSend(entry);
    case "round":
      return STAGES[entry.stage] && `Verifying, round ${entry.round}: ${STAGES[entry.stage]}`;
    case "compaction":
      return "Summarised the earlier conversation to make room.";
    case "user":
    case "briefing":
    case "reply":
    case "summary":
    case "plan":
    case "checklist":
    case "question":
    case "notice":
      return undefined;
  }
}

/** What an entry adds to the result on standard output. */
export function resultOf(entry: Entry, all: readonly Entry[]): string {
  const words = attributed(wordsOf(entry, all) ?? "");
  return [words, entry.kind === "summary" && describeVerdict(entry.verdict)].filter(Boolean).join("\n\n");
}

function wordsOf(entry: Entry, all: readonly Entry[]): string | undefined {
  switch (entry.kind) {
    case "reply": {
      const isClosing =
        entry.thread === MAIN_THREAD && !all.some((other) => other.kind === "call" && other.reply === entry.id);
      return isClosing && !entry.withheld && !entry.partial ? entry.text : undefined;
    }
    case "subagent": {
      if (entry.parent !== undefined || entry.withheld) return undefined;
      if (entry.ending === "out-of-turns")
        return `${entry.report}\n\n${entry.name} ran out of turns, so this may be incomplete.`;
      return entry.ending === "finished" ? entry.report : undefined;
    }
    case "plan":
      return [describePlan(entry.plan), entry.review && describeReview(entry.review), entry.reviewProblem]
        .filter(Boolean)
        .join("\n\n");
    case "summary":
      return entry.text;
    case "notice":
      return entry.tone === "info" && !entry.resume ? entry.text : undefined;
    case "user":
    case "briefing":
    case "call":
    case "card":
    case "send":
    case "round":
    case "checklist":
    case "question":
    case "compaction":
      return undefined;
  }
}
