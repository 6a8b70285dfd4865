import { uniqBy } from "es-toolkit";
import { digest } from "../../base/hash.ts";
import { counted } from "../../base/wording.ts";
import type { Examination } from "../../checks/examiner.ts";
import { formatArea } from "../../formula/address.ts";
import type { Model } from "../../model/model.ts";
import { Locked } from "../../workbook/errors.ts";
import type { RoundEntry } from "../entries.ts";
import { Pause } from "../halt.ts";
import { describeConcern, parseReview } from "../review.ts";
import type { Role } from "../role.ts";
import type { Agent, Run } from "../run.ts";
import { runSubagent } from "../subagent.ts";
import { describeExamination } from "./briefs.ts";
import { type Checked, checkInCode } from "./check.ts";
import type { FigureCheck } from "./figures.ts";
import { look } from "./look.ts";
import { codeConcerns, openConcerns, untouchedSince } from "./points.ts";
import { reviewerBrief } from "./reviewer-brief.ts";
import { takeScreenshots } from "./screenshots.ts";
import { corrected } from "./summary.ts";
import type { RoundRecord } from "./verdict.ts";

const REVIEWER_TURNS = 12;
/** A fix made on seeing the screenshots is looked at again, this many times in all. */
const LOOKS = 2;

export interface Verification {
  readonly run: Run;
  readonly agent: Agent;
  /** With the playbook already in its prompt. */
  readonly reviewer: { readonly role: Role; readonly model: Model };
  readonly turnLimit: number;
  /** Only the evaluation sets this. */
  readonly skipped?: boolean;
}

export interface Round extends RoundRecord {
  readonly state: Checked;
  readonly examination: Examination;
  /** Absent if the agent wrote none for this state of the workbook. */
  readonly draft?: FigureCheck;
  readonly failure?: unknown;
}

export async function calculateIfManual(run: Run): Promise<string | undefined> {
  const { workbook, gate, signal } = run;
  if ((await workbook.read({ fresh: true, signal })).calculation.mode !== "manual") return undefined;
  const stale = "Calculation is manual and the workbook was not recalculated, so its values may be out of date.";
  try {
    const { status } = await gate.proposeCalculation(run, { name: "Verification" });
    return status === "applied" ? undefined : stale;
  } catch (error) {
    if (error instanceof Locked) return `${stale} ${error.message}`;
    throw error;
  }
}

/** Checks in code and by eye until the agent stops changing things. What is returned is always of the final state. */
async function checkAndLook(run: Run, agent: Agent, entry: RoundEntry): Promise<Round> {
  const { transcript, work } = run;
  const raised = [...(entry.raised ?? [])];
  for (let looks = 0; ; looks++) {
    transcript.update(entry, { stage: "checking" });
    const stale = await calculateIfManual(run);
    const state = await checkInCode(run);
    const examination = { ...state.examination, unverifiable: stale ?? state.examination.unverifiable };
    transcript.update(entry, { sections: state.sections.map(formatArea), examination });
    const screenshots = await takeScreenshots(run, state.now, state.sections, state.change);
    const { pictures, notChecked } = screenshots;
    raised.push(...codeConcerns(examination));
    transcript.update(entry, { pictures, raised: uniqBy(raised, describeConcern), fingerprint: state.fingerprint });
    const round = { state, examination, raised, checked: [], notChecked };
    if (looks === LOOKS)
      return {
        ...round,
        notChecked: [...notChecked, "The last fixes were screenshotted, but no model looked at them."],
      };
    const [writes, key] = [work.writes, `${entry.id} ${state.fingerprint} ${digest(pictures.map(({ png }) => png))}`];
    transcript.update(entry, { stage: "looking" });
    const { saw, draft: text } = await look(run, agent, state.now, screenshots, describeExamination(round), key);
    if (work.writes > writes) continue;
    const draft = text.trim() ? await corrected(run, agent, key, text) : undefined;
    const { id } = agent.model;
    const why = (await agent.model.facts()).vision === false ? "has no vision" : "could not be sent some images";
    const blind = `${id} ${why}, so it read the displayed text in place of the screenshots.`;
    if (!saw) return { ...round, draft, notChecked: [...notChecked, blind] };
    const checked = pictures.length > 0 ? [`${counted(pictures.length, "screenshot")}, read by ${id}.`] : [];
    return { ...round, draft, checked };
  }
}

/** Code's checks, the screenshots, and a Reviewer who has none of the agent's reasoning. */
export async function runRound(
  { run, agent, reviewer }: Verification,
  entry: RoundEntry,
  previous: RoundEntry | undefined,
): Promise<Round> {
  const looked = await checkAndLook(run, agent, entry);
  const round = { ...looked, carried: untouchedSince(previous, looked.state.now) };
  run.transcript.update(entry, {
    stage: "reviewing",
    carried: round.carried,
    open: openConcerns(round, round.state.now),
  });
  const brief = await reviewerBrief(run, round);
  const report = await runSubagent(run, { ...reviewer, ...brief, maxTurns: REVIEWER_TURNS, parent: entry.id });
  run.signal.throwIfAborted();
  if (report.error instanceof Pause) throw report.error;
  if (report.ending === "failed")
    return { ...round, doubt: `The Reviewer failed. ${report.text}`, failure: report.error };
  const review = parseReview(report.text);
  if (!review) return { ...round, doubt: "The Reviewer gave no valid report." };
  run.transcript.update(entry, { review, open: openConcerns({ ...round, review }, round.state.now) });
  const rushed =
    report.ending === "out-of-turns"
      ? [`The Reviewer ran out of turns, so its review may be incomplete. ${review.suggestions.join(" ")}`.trim()]
      : [];
  return {
    ...round,
    review,
    reviewedBy: reviewer.model.id,
    checked: [...round.checked, `An independent review, by ${reviewer.model.id}.`],
    notChecked: [...round.notChecked, ...rushed, ...review.notChecked.map((text) => `By the Reviewer: ${text}`)],
  };
}
