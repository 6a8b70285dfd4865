import { partition } from "es-toolkit";
import type { Asked } from "../../checks/request/request.ts";
import { attachmentsIn, type Entry, entriesOf, MAIN_THREAD } from "../entries.ts";
import { describePlan } from "../plan.ts";
import { bulleted } from "../review.ts";

const EARLIER_MESSAGES = 4;
const MOST_WHAT_IFS = 5;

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

/** The same for code, which holds what was typed to the user's figures. */
export function askedIn(entries: readonly Entry[], run: string): Asked {
  const main = entries.filter(({ thread }) => thread === MAIN_THREAD);
  const planned = entriesOf(main, "plan").findLast(({ promotedIn }) => promotedIn === run)?.run;
  const [own, others] = partition(main, (entry) => entry.run === run || entry.run === planned);
  const wordsIn = (from: readonly Entry[]) => [
    ...entriesOf(from, "user").map(({ text }) => text),
    ...entriesOf(from, "question").map(({ answer }) => answer ?? ""),
  ];
  // "Yes, do that" takes up the figures that the agent offered.
  const offered = [
    ...entriesOf(others, "reply").map(({ text }) => text),
    ...entriesOf(others, "summary").map(({ text }) => text),
    ...entriesOf(own, "plan").map(({ plan }) => describePlan(plan)),
    ...entriesOf(own, "question").map(({ question }) => question),
  ];
  return {
    words: wordsIn(own).join("\n"),
    earlier: [...wordsIn(others), ...offered].join("\n"),
    hasAttachments: attachmentsIn(main).length > 0,
  };
}
