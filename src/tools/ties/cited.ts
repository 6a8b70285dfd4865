import { uniq, uniqBy } from "es-toolkit";
import { type Attachment, requireFile } from "../../agent/attachment.ts";
import type { Proposal, ToolContext } from "../../agent/tool.ts";
import { quote } from "../../analysis/reading/notation.ts";
import { scanOf } from "../../analysis/structure/scan.ts";
import { membersAt } from "../../analysis/structure/sums.ts";
import { labelsAt } from "../../analysis/ties/labels.ts";
import { MOST_FIGURES, type Origin } from "../../analysis/ties/record.ts";
import { type Claimed, recordFigures } from "../../analysis/ties/recording.ts";
import { tiesOf } from "../../analysis/ties/ties.ts";
import { isPowerOfTen, typedFigureAt } from "../../analysis/ties/typed.ts";
import { describeFactor, describeOrigin } from "../../analysis/ties/wording.ts";
import { counted } from "../../base/wording.ts";
import { findOnPage, findTotals, type Typed } from "../../checks/ties/cite.ts";
import { describeTie, isTied, type Standing, standingOf } from "../../checks/ties/describe.ts";
import { pageNumber } from "../../files/pdf/page.ts";
import {
  type Area,
  areasOverlap,
  formatArea,
  formatCell,
  parseArea,
  sameName,
  splitAreas,
  splitSheet,
} from "../../formula/address.ts";
import { contains } from "../../formula/rect.ts";
import { applyAll } from "../../workbook/apply.ts";
import { cellAt } from "../../workbook/cells.ts";
import { type SetCells, writtenCells } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { Transaction } from "../../workbook/transaction.ts";
import { validate } from "../../workbook/validate.ts";
import { attachedRange } from "../attached-range.ts";
import { originOf, pageOf } from "./origin.ts";
import { supersede } from "./superseding.ts";

const MOST_TOLD = 8;

const REMEDIES: Partial<Record<Standing, string>> = {
  missing:
    "Correct each number that is not in the source. If it is scaled, give source_scale. If it is from another page or from none, give it a write of its own.",
  sign: "If a sign is reversed on purpose, name its cell in source_flipped.",
};

export interface Citation {
  readonly file?: string;
  /** A page of a PDF, or a sheet of a workbook, or a range of either. */
  readonly page?: string;
  readonly scale?: number;
  /** Ranges of the write, with commas between them. */
  readonly flipped?: string;
}

/** A page's number needs no file's name while only one PDF is attached, and nothing does while only one file is. */
function citedFile(attachments: readonly Attachment[], { file, page = "" }: Citation): Attachment {
  const latest = uniqBy(attachments.toReversed(), ({ name }) => name.toLowerCase());
  if (file) return latest.find(({ name }) => sameName(name, file)) ?? requireFile(attachments, file);
  const kind = pageNumber(splitSheet(page).sheet ?? page) === undefined ? "table" : "document";
  const likely = latest.filter((attachment) => attachment.kind === kind);
  const [only, other] = likely.length > 0 ? likely : latest;
  if (!only) refuse("Nothing is attached, so there is no source to cite. Leave source_page out.");
  if (other) refuse(`Give source_file too. It is one of ${latest.map(({ name }) => quote(name)).join(", ")}.`);
  return only;
}

function flippedAreas({ area }: SetCells, { flipped = "" }: Citation): Area[] {
  return splitAreas(flipped).map((text) => {
    const own = parseArea(text.trim(), area.sheet);
    if (!own || !areasOverlap(own, area))
      refuse(
        `source_flipped names cells of this write, as in B5:C7,B9:C9, and ${quote(text)} is not in ${formatArea(area)}.`,
      );
    return own;
  });
}

/** The workbook with the write made, the numbers that it types, and its formulas that add up. */
async function figuresOf(
  write: SetCells,
  flipped: readonly Area[],
  before: Snapshot,
  { examiner, signal }: ToolContext,
) {
  const transaction = new Transaction(before, [write]);
  validate(transaction);
  const written = writtenCells(write);
  const hasFormulas = written.some(({ content }) => "formula" in content);
  const after = hasFormulas
    ? await examiner.withMissingValues(transaction.after, [write.area], { signal })
    : transaction.after;
  const sheet = requireSheet(after, write.area.sheet);
  const [typed, totals]: [Typed[], Typed[]] = [[], []];
  for (const { content, ...cell } of written) {
    const { value, formula } = cellAt(sheet, cell.row, cell.column) ?? {};
    const isTyped = typedFigureAt(sheet, cell.row, cell.column) !== undefined;
    if (typeof value !== "number" || !(isTyped || membersAt(scanOf(after), cell))) continue;
    (isTyped ? typed : totals).push({
      cell,
      value,
      formula,
      labels: labelsAt(sheet, cell.row, cell.column, after.date1904),
      flipped: flipped.some((area) => contains(area, cell.row, cell.column)) || undefined,
    });
    if (typed.length + totals.length > MOST_FIGURES)
      refuse(`One write can cite ${counted(MOST_FIGURES, "number")} at most. Use import_attachment, or split it.`);
  }
  return { after, typed, totals };
}

/** Notes for the card, so that a slip is seen before it is approved, and remedies for the model. */
function reportOn(after: Snapshot, origin: Origin, claimed: readonly Claimed[]): Omit<Proposal, "edits"> {
  const where = describeOrigin(origin);
  if (claimed.length === 0) return { notes: [`It types no figure, so nothing is tied to ${where}.`] };
  if (origin.how === "scan") return { notes: [`NOT TIED: ${where} is a picture, so code cannot check these numbers.`] };
  const ties = claimed.flatMap(({ cell }) => tiesOf(after).get(formatCell(cell)) ?? []);
  const faulty = ties.filter((tie) => !isTied(standingOf(after, tie)));
  const share = faulty.length > 0 ? `${ties.length - faulty.length} of ` : "";
  const remedies = uniq(faulty.flatMap((tie) => REMEDIES[standingOf(after, tie)] ?? []));
  const notes = [
    `Tied to ${where}${describeFactor(origin.scale)}: ${share}${counted(ties.length, "number")}.`,
    ...faulty.slice(0, MOST_TOLD).map((tie) => `NOT TIED: ${describeTie(after, tie)}`),
    ...(faulty.length > MOST_TOLD ? [`${faulty.length - MOST_TOLD} more do not tie.`] : []),
  ];
  return { notes, output: remedies.join(" ") || undefined };
}

/** Finds each number of a write in the source that it cites, and records what was found and what was not. */
export async function tieWrite(
  write: SetCells,
  citation: Citation,
  before: Snapshot,
  context: ToolContext,
): Promise<Proposal> {
  const { scale = 1 } = citation;
  // Any other factor could make any number tie.
  if (!isPowerOfTen(scale))
    refuse(
      "source_scale is a power of ten, as in 1000 or 0.001. Reverse a sign with source_flipped, and convert anything else by a formula in another cell.",
    );
  const file = citedFile(context.attachments, citation);
  const range = citation.page && !sameName(citation.page, file.name) ? citation.page : undefined;
  const from = file.kind === "image" ? undefined : await attachedRange({ name: file.name, range }, context);
  const page = from && pageOf(from);
  const { after, typed, totals } = await figuresOf(write, flippedAreas(write, citation), before, context);
  const found = page
    ? findOnPage(page, typed, scale)
    : typed.map(({ cell, value }): Claimed => ({ cell, claim: { value, from: [] } }));
  const claimed = [...found, ...(page ? findTotals(page, totals, found, scale) : [])];
  const rows = claimed.flatMap(({ claim }) => claim.from.map(({ row }) => row));
  const origin = await originOf(file, from, page, { how: "cited", scale, rows });
  const edits = [...supersede(before, () => after, write), ...recordFigures(after, origin, claimed)];
  return { edits, ...reportOn(applyAll(after, edits), origin, claimed) };
}
