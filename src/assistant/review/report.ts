import type { Cost } from "../../agent/cost.ts";
import { counted } from "../../base/wording.ts";
import { type Coverage, SEVERITIES } from "../../checks/finding.ts";
import type { Judgment } from "../../checks/review/prover.ts";

/** `invalid` is a last message that is no report. `skipped` is past the most sections that one review reads. */
export type SectionEnding = "read" | "out-of-turns" | "invalid" | "failed" | "stopped" | "skipped";

export interface ReviewReport extends Omit<Judgment, "rejected"> {
  readonly workbook: string;
  readonly at: number;
  readonly model: string;
  readonly cost: Cost;
  readonly sections: readonly { readonly name: string; readonly ending: SectionEnding }[];
  /** `notScanned` lists what the models did not read, and then what code did not. */
  readonly coverage: Coverage;
}

export interface Estimate {
  readonly model: string;
  readonly sections: number;
  /** Those past the most that one review reads. */
  readonly skipped: number;
  readonly requests: number;
  readonly mostRequests: number;
  readonly tokens: number;
  /** Absent where the endpoint lists no price. */
  readonly dollars?: number;
}

export function describeEstimate({
  model,
  sections,
  skipped,
  requests,
  mostRequests,
  tokens,
  dollars,
}: Estimate): string {
  const rounded = (number: number) => number.toLocaleString("en-US", { maximumSignificantDigits: 2 });
  const price = dollars === undefined ? "at a price that the endpoint does not list" : `or about $${rounded(dollars)}`;
  const rest = skipped > 0 ? ` Code alone will check the other ${counted(skipped, "section")}.` : "";
  return `${model} will read ${counted(sections, "section")}: about ${counted(requests, "request")} (${mostRequests} turns at most) and ${rounded(tokens)} tokens, ${price}.${rest}`;
}

export const isComplete = ({ sections }: ReviewReport): boolean => sections.every(({ ending }) => ending === "read");

/** The result in two sentences, so that a review that read little never looks like a clean one. */
export function summaryOf({ findings, sections, coverage }: ReviewReport): string {
  const tally = SEVERITIES.map((name) => counted(findings.filter(({ severity }) => severity === name).length, name));
  const read = sections.filter(({ ending }) => ending === "read").length;
  const extent =
    read === sections.length ? "every section" : `only ${read} of ${counted(sections.length, "section")} in full`;
  const disputed = findings.filter((finding) => finding.disputed !== undefined).length;
  const disputes = disputed > 0 ? `, and disputes ${disputed} of code's findings` : "";
  return `${tally.join(", ")} in ${counted(coverage.formulas, "formula")} on ${counted(coverage.sheets, "sheet")}. A language model read ${extent}${disputes}.`;
}
