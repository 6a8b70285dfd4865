import { graphOf } from "../../analysis/graph/graph.ts";
import { CLAUSE_BREAK, reads } from "../../analysis/lexicon/figure-words.ts";
import { AreaSet } from "../../analysis/structure/scan.ts";
import { type Area, formatArea, parseArea } from "../../formula/address.ts";
import { referenceFinder } from "../../formula/prose-references.ts";
import { overlaps } from "../../formula/rect.ts";
import { cellsIn, isFilled } from "../../workbook/cells.ts";
import { findSheet, type Sheet, type Snapshot } from "../../workbook/snapshot.ts";
import { sentencesIn } from "./claims.ts";

/** Something other than a figure that a summary says of the work, and that is not so. */
export interface FalseStatement {
  readonly cells: readonly string[];
  /** As in "Model!D7 was changed, but the work did not touch it". */
  readonly issue: string;
}

/** What a sheet can be said to have, by the role of the words for it. */
const FEATURES = {
  chart: { name: "a chart", isIn: ({ objects }: Sheet) => objects.length > 0 },
  dropDown: { name: "a drop-down list", isIn: ({ validations }: Sheet) => validations.length > 0 },
  frozen: { name: "frozen panes", isIn: ({ frozen }: Sheet) => frozen !== undefined },
  conditionalFormat: { name: "conditional formatting", isIn: (sheet: Sheet) => sheet.conditionalFormats.length > 0 },
} as const;

const VERBS = ["changed", "added"] as const;

const isAsserted = (text: string): boolean =>
  !reads("denial", text) && !reads("otherCase", text) && !reads("offer", text);

function* missingFeatures(sentences: readonly string[], { sheets }: Snapshot): Generator<FalseStatement> {
  for (const [role, { name, isIn }] of Object.entries(FEATURES) as [
    keyof typeof FEATURES,
    (typeof FEATURES)["chart"],
  ][]) {
    if (!sentences.some((sentence) => reads(role, sentence) && isAsserted(sentence)) || sheets.some(isIn)) continue;
    // A "chart of accounts" is a list.
    const isLabel = (sheet: Sheet) =>
      reads(role, sheet.name) ||
      [...cellsIn(sheet)].some(({ cell }) => typeof cell.value === "string" && reads(role, cell.value));
    if (!sheets.some(isLabel)) yield { cells: [], issue: `The summary speaks of ${name}, but the workbook has none.` };
  }
}

/** Holds what a summary says was done to what was. `touched` is every cell that the work wrote, formatted or reshaped. */
export function falseStatementsIn(text: string, now: Snapshot, touched: readonly Area[]): FalseStatement[] {
  const sentences = sentencesIn(text);
  const find = referenceFinder(now.sheets.map(({ name }) => name));
  const graph = graphOf(now);
  const [own, reached] = [new AreaSet(touched), new AreaSet(graph.downstream(touched))];
  const isUntouched = (area: Area) =>
    !own.overlaps(area) && !reached.overlaps(area) && !graph.dependents(area).some((reader) => own.overlaps(reader));
  const statements = sentences.filter(isAsserted).flatMap((sentence) => {
    let end = 0;
    let verb: "changed" | "added" | undefined;
    return find(sentence).flatMap(({ start, text: found, address }): FalseStatement | [] => {
      const cited = address === undefined ? undefined : parseArea(address);
      const sheet = cited && findSheet(now, cited.sheet);
      if (!cited || !sheet) return [];
      const area = { ...cited, sheet: sheet.name };
      const gap = sentence.slice(end, start);
      end = start + found.length;
      const clauses = gap.split(CLAUSE_BREAK);
      const rest = sentence.slice(end).split(CLAUSE_BREAK)[0] ?? "";
      // In "fixed D4, D7 and D9" the verb reaches all three.
      const words = `${clauses.at(-1)} ${rest}`;
      verb = VERBS.find((role) => reads(role, words)) ?? (/\p{L}{4}/u.test(gap) ? undefined : verb);
      const isCovered = sheet.objects.some(({ rect }) => rect && overlaps(rect, area));
      if (!verb || isCovered || !isUntouched(area)) return [];
      const cells = [formatArea(area)];
      const contents = [...cellsIn(sheet, area)].filter(({ cell }) => isFilled(cell));
      if (contents.length === 0)
        return { cells, issue: `The summary says that ${cells[0]} was written, but it is empty.` };
      // A label, or what something was added beside, is cited only to say where.
      const hasFigures = contents.some(({ cell }) => typeof cell.value !== "string" || cell.formula !== undefined);
      return verb === "changed" && hasFigures && !reads("chart", sentence)
        ? { cells, issue: `The summary says that ${cells[0]} was changed, but it is as it was.` }
        : [];
    });
  });
  return [...statements, ...missingFeatures(sentences, now)];
}
