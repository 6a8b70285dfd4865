import { audit } from "../../src/checks/audit.ts";
import { formatPosition, parseArea } from "../../src/formula/address.ts";
import { positionsIn } from "../../src/formula/rect.ts";

/** The error or warning on each cell that has one, by `Sheet!B4` without quotes. */
export function flaggedCells({ findings }) {
  const flagged = new Map();
  for (const finding of findings.filter(({ severity }) => severity !== "note")) {
    for (const area of finding.cells.map((text) => parseArea(text))) {
      for (const position of positionsIn(area)) flagged.set(`${area.sheet}!${formatPosition(position)}`, finding);
    }
  }
  return flagged;
}

/** Each finding as `severity rule cells`, followed by `→ fix` if it has one. Notes count only if they are of `noteRule`. */
export function findingsIn(snapshot, noteRule = "") {
  const { findings, coverage } = audit(snapshot);
  const unfinished = coverage.notScanned.find((gap) => gap.startsWith("The rule"));
  if (unfinished) throw new Error(unfinished);
  return findings
    .filter(({ severity, rule }) => severity !== "note" || rule === noteRule)
    .map(({ severity, rule, cells, fix }) => [severity, rule, ...cells, ...(fix ? ["→", fix] : [])].join(" "));
}
