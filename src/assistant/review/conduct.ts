import { sumBy, takeWhile } from "es-toolkit";
import pLimit from "p-limit";
import { specOf } from "../../agent/arguments.ts";
import { costOf } from "../../agent/cost.ts";
import { type Roster, TASKS_PER_DISPATCH } from "../../agent/delegation.ts";
import { DEFAULT_TURNS } from "../../agent/role.ts";
import type { Run, Session } from "../../agent/run.ts";
import { runSubagent } from "../../agent/subagent.ts";
import { LOGIC_KEY } from "../../analysis/reading/logic.ts";
import { oneLine } from "../../analysis/reading/notation.ts";
import { counted, messageOf, someOf } from "../../base/wording.ts";
import { describeFindings } from "../../checks/describe-findings.ts";
import type { Examiner } from "../../checks/examiner.ts";
import type { Coverage, Finding } from "../../checks/finding.ts";
import type { Section } from "../../checks/review/prover.ts";
import { anyOverlap } from "../../checks/review/trial.ts";
import { parseArea } from "../../formula/address.ts";
import { type Model, ModelError, type ModelFailure } from "../../model/model.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { READER, type Reading, readingOf, unread } from "./reader.ts";
import type { Estimate, ReviewReport } from "./report.ts";

/** In characters: about 100 formulas, which a reader can hold each against its label. */
const SECTION_SIZE = 14_000;
/** For a small model: characters of a section to each token of its context. */
const SECTION_SHARE = 0.4;
/** What code found gets this much room beside it. */
const FINDINGS_SHARE = 2 / 7;
/** For so many characters of that room, one more finding is named. */
const ROOM_PER_NAME = 100;
const MOST_SECTIONS = 60;
/** What the estimate assumes of a reader. Sizes are in tokens. */
const TYPICAL = { turns: 4, charactersPerToken: 3, read: 2_000, written: 1_000 };
/** After one of these every other request would fail too. */
const FATAL: readonly ModelFailure[] = ["key", "credit", "cross-origin", "unreachable", "unknown-model"];

/** All that code does before the first request. */
export interface ReviewPlan {
  readonly snapshot: Snapshot;
  readonly audit: Awaited<ReturnType<Examiner["audit"]>>;
  readonly tasks: readonly { readonly section: Section; readonly task: string }[];
  readonly skipped: readonly Section[];
  readonly model: Model;
  readonly estimate: Estimate;
}

/** Those that do not fit are still named, so that the reader knows where code has been. */
function findingLines(findings: readonly Finding[], coverage: Coverage, characters: number): string[] {
  const linesOf = (finding: Finding) =>
    describeFindings({ findings: [finding], coverage: { ...coverage, notScanned: [] } }).slice(1);
  let used = 0;
  const shown = takeWhile(findings, (finding) => {
    used += linesOf(finding).join("").length;
    return used <= characters;
  });
  const rest = findings
    .slice(shown.length)
    .map(({ severity, cells, rule }) => `${severity} ${oneLine(someOf(cells, 2))} ${rule}`);
  const named = someOf(rest, Math.ceil(characters / ROOM_PER_NAME), "; ");
  return [...shown.flatMap(linesOf), ...(rest.length > 0 ? [`Also, in full under scope findings: ${named}`] : [])];
}

function taskFor(section: Section, audit: ReviewPlan["audit"], sectionSize: number): string {
  const findings = audit.findings.filter(({ cells }) =>
    anyOverlap(
      cells.flatMap((text) => parseArea(text) ?? []),
      section.areas,
    ),
  );
  const lines = findingLines(findings, audit.coverage, FINDINGS_SHARE * sectionSize);
  return [
    `Review ${oneLine(section.name)}.`,
    `[Crossfoot] Your section in words. ${LOGIC_KEY}\n${section.logic}`,
    `[Crossfoot] What code found in it:\n${lines.join("\n") || "Nothing."}`,
  ].join("\n\n");
}

/** Each request repeats its brief and all that was read and written before it. */
async function estimateOf(model: Model, tasks: ReviewPlan["tasks"], skipped: number): Promise<Estimate> {
  const { turns, charactersPerToken, read, written } = TYPICAL;
  const fixed = READER.prompt.length + JSON.stringify(READER.tools.map(specOf)).length;
  const repeated = ((read + written) * turns * (turns - 1)) / 2;
  const input = sumBy(tasks, ({ task }) => (turns * (fixed + task.length)) / charactersPerToken + repeated);
  const output = tasks.length * turns * written;
  const { price } = await model.facts();
  return {
    model: model.id,
    sections: tasks.length,
    skipped,
    requests: tasks.length * turns,
    mostRequests: tasks.length * DEFAULT_TURNS,
    tokens: Math.round(input + output),
    dollars: price && (input * price.input + output * price.output) / 1e6,
  };
}

export async function planReview(
  { workbook, examiner }: Session,
  roster: Roster,
  snapshot: Snapshot,
  signal: AbortSignal,
  earlier?: ReviewPlan,
): Promise<ReviewPlan> {
  const model = await roster.modelFor(READER);
  if (earlier?.snapshot === snapshot && earlier.model === model) return earlier;
  const audit = await examiner.audit(snapshot, { host: workbook.host, signal });
  const { contextTokens = Infinity } = await model.facts();
  const sectionSize = Math.min(SECTION_SIZE, SECTION_SHARE * contextTokens);
  const sections = await examiner.divide(snapshot, sectionSize, { signal });
  const tasks = sections
    .slice(0, MOST_SECTIONS)
    .map((section) => ({ section, task: taskFor(section, audit, sectionSize) }));
  const skipped = sections.slice(MOST_SECTIONS);
  return { snapshot, audit, tasks, skipped, model, estimate: await estimateOf(model, tasks, skipped.length) };
}

/** Never throws: whatever becomes of a section costs that section only. */
export function readSections(run: Run, { tasks, model }: ReviewPlan, onRead: (reading: Reading) => void) {
  let fatal: string | undefined;
  const read = async ({ section, task }: ReviewPlan["tasks"][number], index: number): Promise<Reading> => {
    if (run.signal.aborted) return unread(section, "stopped", "the review was stopped.");
    if (fatal !== undefined) return unread(section, "failed", `an earlier request failed. ${fatal}`);
    try {
      await run.checkSpending(model, run.signal);
    } catch (error) {
      return unread(section, "stopped", run.signal.aborted ? "the review was stopped." : messageOf(error));
    }
    const report = await runSubagent(run, { role: READER, model, task, name: `${READER.title} ${index + 1}` });
    if (report.error instanceof ModelError && FATAL.includes(report.error.failure)) fatal = report.text;
    return readingOf(section, report);
  };
  return pLimit(TASKS_PER_DISPATCH).map(tasks, async (task, index) => {
    const reading = await read(task, index);
    onRead(reading);
    return reading;
  });
}

/** @param signal not the run's, since what was read before a Stop is still proved */
export async function conclude(
  { id, examiner, transcript }: Run,
  { snapshot, audit, skipped, model }: ReviewPlan,
  readings: readonly Reading[],
  signal: AbortSignal,
): Promise<ReviewReport> {
  const evidence = {
    findings: [...audit.findings, ...audit.dismissed],
    claims: readings.flatMap(({ claims }) => claims),
    disputes: readings.flatMap(({ disputes }) => disputes),
  };
  const { rejected, ...judgment } = await examiner.judge(snapshot, evidence, { signal });
  const beyond = `One review reads ${MOST_SECTIONS} sections, so a model did not read the last ${counted(skipped.length, "section")}: ${someOf(skipped.map(({ name }) => name))}.`;
  const gaps = [...readings.flatMap((reading) => reading.gaps), ...(skipped.length > 0 ? [beyond] : []), ...rejected];
  return {
    ...judgment,
    workbook: snapshot.name,
    at: Date.now(),
    model: model.id,
    cost: costOf(transcript.entries.get().filter(({ run }) => run === id)),
    sections: [
      ...readings.map(({ section, ending }) => ({ name: section.name, ending })),
      ...skipped.map(({ name }) => ({ name, ending: "skipped" as const })),
    ],
    coverage: { ...audit.coverage, notScanned: [...gaps, ...audit.coverage.notScanned] },
  };
}
