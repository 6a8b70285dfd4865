import { uniq } from "es-toolkit";
import { displayedText } from "../../analysis/displayed-text.ts";
import { formatArea } from "../../formula/address.ts";
import type { Concern } from "../entries.ts";
import type { Run } from "../run.ts";
import type { ToolResult } from "../tool.ts";
import { describeExamination } from "./briefs.ts";
import { checkInCode } from "./check.ts";
import { codeConcerns } from "./points.ts";
import { calculateIfManual } from "./round.ts";
import { takeScreenshots } from "./screenshots.ts";

export const NOT_REVIEWED = "No second model has reviewed these changes, and code cannot tell what was asked for.";

const LOOK =
  "Read them for blank totals, typed numbers where formulas belong, missed formatting, #### and cut-off labels.";

export interface CodeReport extends ToolResult {
  /** The work's certain faults. */
  readonly problems: readonly Concern[];
}

function headline(problems: readonly Concern[], unverifiable: string | undefined): string {
  if (problems.length > 0) return "Problems remain. Fix them, and call verify again.";
  return unverifiable ? `Not verified. ${unverifiable}` : "Code's checks found no certain fault.";
}

/** Code's part of verification and the screenshots, for an agent that is not ours and whose request we do not have. */
export async function verifyInCode(run: Run): Promise<CodeReport> {
  const stale = await calculateIfManual(run);
  const { now, change, sections, examination } = await checkInCode(run, { knowsRequest: false });
  const { pictures, undrawn, notChecked } = await takeScreenshots(run, now, sections, change);
  const problems = codeConcerns(examination, ["error"]);
  const shown = pictures.map(({ area }) => formatArea(area));
  const text = [
    `${headline(problems, stale ?? examination.unverifiable)} ${NOT_REVIEWED}`,
    describeExamination({ examination: { ...examination, notChecked: [...examination.notChecked, ...notChecked] } }),
    ...(shown.length > 0 ? [`The screenshots show, in order: ${shown.join(", ")}. ${LOOK}`] : []),
    ...uniq(pictures.flatMap(({ omitted = [] }) => omitted)),
    ...undrawn.map((area) => displayedText(now, area)),
  ];
  return { text: text.join("\n\n"), pictures, problems };
}
