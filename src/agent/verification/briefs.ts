import clearingPrompt from "../../../playbooks/verification/clearing.md?raw";
import fixPrompt from "../../../playbooks/verification/fix.md?raw";
import summaryPrompt from "../../../playbooks/verification/summary.md?raw";
import { actionsOf } from "../../analysis/preview/actions.ts";
import { oneLine } from "../../analysis/reading/notation.ts";
import { someOf } from "../../base/wording.ts";
import type { Examination } from "../../checks/examiner.ts";
import type { ChangeFinding, Severity } from "../../checks/finding.ts";
import { type Area, formatArea } from "../../formula/address.ts";
import { type Concern, type Entry, entriesOf, MAIN_THREAD, VERDICT_NAMES, type Verdict } from "../entries.ts";
import { describePlan } from "../plan.ts";
import { bulleted, describeConcern } from "../review.ts";
import type { NetChange } from "./work.ts";

const MOST_ITEMS = 25;
const EARLIER_MESSAGES = 4;
const MOST_WHAT_IFS = 5;

export const concernOf = ({ cells, message, severity }: ChangeFinding): Concern => ({
  cells,
  issue: message,
  needsJudgment: severity !== "error",
});

function concernList(heading: string, concerns: readonly Concern[]): string[] {
  const more = concerns.length > MOST_ITEMS ? [`and ${concerns.length - MOST_ITEMS} more`] : [];
  return bulleted(heading, [
    ...concerns.slice(0, MOST_ITEMS).map((concern) => oneLine(describeConcern(concern))),
    ...more,
  ]);
}

/** What code leaves to the user's judgment. A Reviewer cites these by their number, from 1. */
export const pointsOf = ({ findings }: Examination): ChangeFinding[] =>
  findings.filter(({ inherited, severity }) => !inherited && severity === "warning");

export function describeExamination(examination: Examination): string {
  const { findings, checked, notChecked } = examination;
  const points = pointsOf(examination).map((finding, index) => ({
    ...concernOf(finding),
    issue: `(point ${index + 1}) ${finding.message}`,
  }));
  const fresh = (severity: Severity) =>
    findings.filter((finding) => !finding.inherited && finding.severity === severity).map(concernOf);
  const found = [
    ...concernList("Code found these faults, which are certain:", fresh("error")),
    ...concernList("Code questions these. It can be mistaken, so read the cells before acting on one:", points),
    ...concernList("Code suspects these, which may be innocent:", fresh("note")),
  ];
  return [
    ...(found.length > 0 ? found : ["Code found no new fault."]),
    ...concernList(
      "These were there before this work, and are not its faults:",
      findings.filter(({ inherited }) => inherited).map(concernOf),
    ),
    ...bulleted("Code checked:", checked),
    ...bulleted("Code did not check:", notChecked),
  ].join("\n\n");
}

/** The user's own words that bear on a run. None of the agent's, but for a plan that the user promoted. */
export function describeRequest(entries: readonly Entry[], run: string): string {
  const main = entries.filter(({ thread }) => thread === MAIN_THREAD);
  const own = main.filter((entry) => entry.run === run);
  const words = (from: readonly Entry[]) =>
    entriesOf(from, "user").map(({ text, selection }) => (selection ? `${text} [selected: ${selection}]` : text));
  const plan = entriesOf(main, "plan").findLast(({ promotedIn }) => promotedIn === run);
  const answers = entriesOf(own, "question").flatMap(({ question, answer }) =>
    answer ? `${question} They answered: ${answer}` : [],
  );
  // One that was tried before a later change may no longer hold.
  const sinceLastChange = entries.slice(
    entries.findLastIndex((entry) => entry.kind === "card" && entry.status === "applied") + 1,
  );
  const whatIfs = entriesOf(sinceLastChange, "call").filter(
    (entry) => entry.run === run && entry.hypothetical && entry.outcome?.status === "done",
  );
  const denials = entriesOf(own, "card").filter(({ status }) => status === "denied");
  return [
    ...bulleted(
      "The user's earlier messages, for context:",
      words(main.filter((entry) => entry.run !== run)).slice(-EARLIER_MESSAGES),
    ),
    `The user's request:\n${words(own).join("\n\n")}`,
    ...(plan ? [`The plan that they approved:\n${describePlan(plan.plan)}`] : []),
    ...bulleted("They were asked:", answers),
    ...bulleted(
      "Code worked out these what-ifs on a copy, to be told in the summary and not kept in the workbook:",
      whatIfs.slice(-MOST_WHAT_IFS).map(({ outcome }) => outcome?.text ?? ""),
    ),
    ...bulleted(
      "They denied:",
      denials.map(({ preview, detail }) => (detail ? `${preview.title} (${detail})` : preview.title)),
    ),
  ].join("\n\n");
}

export function reviewerBrief(
  request: string,
  change: NetChange,
  sections: readonly Area[],
  examination: Examination,
): string {
  const places = (areas: readonly Area[]) => someOf([...new Set(areas.map(formatArea))], 2 * MOST_ITEMS) || "none";
  const actions = actionsOf(change.structural.filter(({ kind }) => kind !== "set_column_width"));
  return [
    "Review the work that was just done in this workbook.",
    request,
    `Sections to read: ${places(sections)}\nCells written: ${places(change.written)}`,
    ...bulleted("Other changes:", [...new Set(actions.map(({ text }) => text))]),
    describeExamination(examination),
    ...(pointsOf(examination).length > 0 ? [clearingPrompt.trim()] : []),
  ].join("\n\n");
}

export const fixBrief = (problems: readonly Concern[]): string =>
  [...concernList("[Crossfoot] Verification found these problems:", problems), fixPrompt.trim()].join("\n\n");

export function summaryBrief(verdict: Verdict): string {
  return [
    `[Crossfoot] Verification is over. The verdict is: ${VERDICT_NAMES[verdict.kind]}.${verdict.reason ? ` ${verdict.reason}` : ""}`,
    ...concernList("Problems that remain:", verdict.problems),
    ...concernList("For the user to judge:", verdict.judgments),
    summaryPrompt.trim(),
  ].join("\n\n");
}
