import { formulaText, labelNote, oneLine, wrap } from "../analysis/reading/notation.ts";
import { counted } from "../base/wording.ts";
import { type Area, areasOverlap, formatArea, parseArea } from "../formula/address.ts";
import { type AuditReport, type Finding, SEVERITIES } from "./finding.ts";

function findingLines({ severity, rule, cells, label, message, found, fix, dependents }: Finding): string[] {
  return wrap([
    severity,
    ...wrap(cells.map(oneLine), ","),
    `${labelNote(label)} ${rule}: ${oneLine(message)}`.trimStart(),
    ...(found === undefined ? [] : [`| found ${formulaText(found)}`]),
    ...(fix === undefined ? [] : [`| expected ${formulaText(fix)}`]),
    ...(dependents > 0 ? [`| feeds ${counted(dependents, "formula")}`] : []),
  ]);
}

function touches({ cells }: Finding, within: Area): boolean {
  return cells.some((text) => {
    const area = parseArea(text);
    return area !== undefined && areasOverlap(area, within);
  });
}

/** An audit's findings, worst first, in the workbook or in one area of it. The first line is the title. */
export function describeFindings({ findings: all, coverage }: AuditReport, within?: Area): string[] {
  const findings = within ? all.filter((finding) => touches(finding, within)) : all;
  const counts = SEVERITIES.map((wanted) =>
    counted(findings.filter(({ severity }) => severity === wanted).length, wanted),
  );
  const place = within ? ` in ${oneLine(formatArea(within))} (${all.length - findings.length} more elsewhere)` : "";
  const scanned = `${counted(coverage.formulas, "formula")} on ${counted(coverage.sheets, "sheet")}`;
  return [
    `Audit by code of ${scanned}: ${counts.join(", ")}${place}.`,
    ...coverage.notScanned.map((reason) => `Not scanned: ${oneLine(reason)}`),
    ...findings.flatMap(findingLines),
  ];
}
