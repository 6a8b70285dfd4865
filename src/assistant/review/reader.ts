import { z } from "zod";
import playbook from "../../../playbooks/review.md?raw";
import { Halt } from "../../agent/halt.ts";
import type { Role } from "../../agent/role.ts";
import type { Report } from "../../agent/subagent.ts";
import type { ReadTool } from "../../agent/tool.ts";
import { isObject, parseJson } from "../../base/json.ts";
import { counted } from "../../base/wording.ts";
import { SEVERITIES } from "../../checks/finding.ts";
import type { Claim, Dispute, Section } from "../../checks/review/prover.ts";
import { AUDIT } from "../library/roles.ts";
import type { SectionEnding } from "./report.ts";

const cells = z.union([z.array(z.string()), z.string().transform((cell) => [cell])]);
const content = z.union([z.string(), z.number()]).transform((fix) => String(fix).trim());

const finding = z.object({
  cells,
  // A finding is not lost for its weight.
  severity: z.string().toLowerCase().pipe(z.enum(SEVERITIES)).catch("warning"),
  issue: z.string().trim().min(1),
  fix: content.nullish().transform((fix) => fix || undefined),
  // A part that cannot be read has no cells, which withholds the whole fix and keeps the finding.
  fixes: z
    .array(z.object({ cells, fix: content }).catch({ cells: [], fix: "" }))
    .nullish()
    .transform((parts) => parts ?? undefined)
    .catch([{ cells: [], fix: "" }]),
});

const dispute = z.object({ cells, reason: z.string().trim().min(1) });

const report = z.object({
  findings: z.array(z.unknown()),
  disputed: z.array(z.unknown()).catch([]),
  not_checked: z.array(z.string()).catch([]),
});

/** One JSON report, fenced or not. */
function parseReport(text: string): z.infer<typeof report> | undefined {
  const outermost = parseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  const fenced = [...text.matchAll(/```(?:json)?([\s\S]*?)```/gi)].map((match) => parseJson(match[1] ?? ""));
  const objects = isObject(outermost) ? [outermost] : fenced.filter(isObject);
  return objects.length === 1 ? report.safeParse(objects[0]).data : undefined;
}

/** Audit, as a review sends it. Its brief has its own section's findings. */
export const READER: Role<ReadTool> = {
  ...AUDIT,
  prompt: playbook,
  getsFindings: undefined,
  checkReport: (text) =>
    parseReport(text)
      ? undefined
      : 'That is not a valid report. Reply with one JSON object and nothing else: {"findings": [{"cells": ["Sheet!B4:F4"], "severity": "error", "issue": "...", "fix": "=B2-B3"}]}',
};

/** What came of one section. */
export interface Reading {
  readonly section: Section;
  readonly ending: SectionEnding;
  readonly claims: readonly Claim[];
  readonly disputes: readonly Dispute[];
  /** What was not read, a sentence each. */
  readonly gaps: readonly string[];
}

export const unread = (section: Section, ending: SectionEnding, why: string): Reading => ({
  section,
  ending,
  claims: [],
  disputes: [],
  gaps: [`${section.name} was not read by a model: ${why}`],
});

export function readingOf(section: Section, { ending, text, error }: Report): Reading {
  if (ending === "stopped") return unread(section, "stopped", error ? text : "the review was stopped.");
  if (ending === "failed") return unread(section, "failed", error instanceof Halt ? text : `a request failed. ${text}`);
  const parsed = parseReport(text);
  const isCutShort = ending === "out-of-turns";
  if (!parsed)
    return isCutShort
      ? unread(section, "out-of-turns", "its reader ran out of turns, and gave no valid report.")
      : unread(section, "invalid", "its reader's report was not valid JSON.");
  const { name, areas } = section;
  const claims = parsed.findings.flatMap((one) => finding.safeParse(one).data ?? []);
  const malformed = parsed.findings.length - claims.length;
  const gaps = [
    ...(isCutShort ? ["its reader ran out of turns, so it may have missed faults."] : []),
    ...(malformed > 0 ? [`${counted(malformed, "finding")} with no cells or no issue could not be used.`] : []),
    ...parsed.not_checked.map((gap) => `its reader did not check: ${gap}`),
  ];
  return {
    section,
    ending: isCutShort ? "out-of-turns" : malformed > 0 && claims.length === 0 ? "invalid" : "read",
    claims: claims.map((claim) => ({ ...claim, section: { name, areas } })),
    disputes: parsed.disputed
      .flatMap((one) => dispute.safeParse(one).data ?? [])
      .map((one) => ({ ...one, section: { name, areas } })),
    gaps: gaps.map((gap) => `${name}: ${gap}`),
  };
}
