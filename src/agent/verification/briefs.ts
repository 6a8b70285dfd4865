import fixPrompt from "../../../playbooks/verification/fix.md?raw";
import { oneLine } from "../../analysis/reading/notation.ts";
import type { Examination } from "../../checks/examiner.ts";
import { type Concern, VERDICT_NAMES, type Verdict } from "../entries.ts";
import { bulleted, describeConcern } from "../review.ts";
import { codeConcerns, inheritedConcerns, type Point, pointsOf, type Raised } from "./points.ts";

const MOST_ITEMS = 25;

function concernList(heading: string, concerns: readonly Concern[]): string[] {
  const more = concerns.length > MOST_ITEMS ? [`and ${concerns.length - MOST_ITEMS} more`] : [];
  return bulleted(heading, [
    ...concerns.slice(0, MOST_ITEMS).map((concern) => oneLine(describeConcern(concern))),
    ...more,
  ]);
}

export function describeExamination(raised: Raised & { readonly examination: Examination }): string {
  const { examination } = raised;
  const points = (from: Point["from"]) =>
    pointsOf(raised).flatMap((point) =>
      point.from === from ? { ...point, issue: `(point ${point.number}) ${point.issue}` } : [],
    );
  const found = [
    ...concernList("Code found these faults, which are certain:", codeConcerns(examination, ["error"])),
    ...concernList(
      "Code questions these. It can be mistaken, so read the cells before acting on one:",
      points("warning"),
    ),
    ...concernList("Code suspects these, which may be innocent:", points("note")),
  ];
  return [
    ...(found.length > 0 ? found : ["Code found no new fault."]),
    ...concernList("An earlier review raised these, and their cells have not changed since:", points("review")),
    ...concernList("These were there before this work, and are not its faults:", inheritedConcerns(examination)),
    ...bulleted("Code checked:", examination.checked),
    ...bulleted("Code did not check:", examination.notChecked),
  ].join("\n\n");
}

export const fixBrief = (problems: readonly Concern[]): string =>
  [...concernList("[Crossfoot] Verification found these problems:", problems), fixPrompt.trim()].join("\n\n");

export function outcomeBrief(verdict: Verdict): string {
  return [
    `[Crossfoot] Verification is over. The verdict is: ${VERDICT_NAMES[verdict.kind]}.${verdict.reason ? ` ${verdict.reason}` : ""}`,
    ...concernList("Problems that remain:", verdict.problems),
    ...concernList("For the user to judge:", verdict.judgments),
  ].join("\n\n");
}
