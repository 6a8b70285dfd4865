import { labelOf } from "../../analysis/structure/labels.ts";
import type { Difference, HeldColumn } from "../../analysis/ties/control-totals.ts";
import { factorOf, type Tie } from "../../analysis/ties/ties.ts";
import {
  describeFactor,
  describeOrigin,
  describePlace,
  describePlaces,
  exactly,
  labelText,
} from "../../analysis/ties/wording.ts";
import { counted } from "../../base/wording.ts";
import { formatCell } from "../../formula/address.ts";
import { findCell } from "../../workbook/cells.ts";
import { displayText } from "../../workbook/display.ts";
import type { Snapshot, Value } from "../../workbook/snapshot.ts";
import { type Doubt, doubtsOf } from "./doubts.ts";

/** How a tie stands, in one word. */
export type Standing = Exclude<Tie["state"], "found"> | Doubt | "tied";

export const standingOf = (snapshot: Snapshot, tie: Tie): Standing =>
  tie.state === "found" ? (doubtsOf(snapshot).get(tie) ?? "tied") : tie.state;

export const isTied = (standing: Standing): boolean => ["tied", "unlike", "fiscal", "rounded"].includes(standing);

export const STANDING_NAMES: Readonly<Record<Standing, string>> = {
  tied: "Tied",
  unlike: "Tied, under another name",
  fiscal: "Tied, if the fiscal year is so named",
  rounded: "Tied, but for rounding",
  period: "Under another period",
  line: "Under another line",
  sign: "Has the other sign",
  changed: "Differs from its source",
  missing: "Not in its source",
  withdrawn: "Not tied",
  scan: "Not tied: read from a scan",
};

export function valueText(value: Value): string {
  if (typeof value === "number") return exactly(value);
  return value === null ? "empty" : typeof value === "string" ? labelText(value) : displayText(value);
}

/** The cell, what it holds and what the document has, in a sentence or two. */
export function describeTie(snapshot: Snapshot, tie: Tie): string {
  const { cell, source, claim, value, places } = tie;
  const label = labelOf(snapshot, cell);
  const isFormula = findCell(snapshot, cell)?.formula !== undefined;
  const name = label ? `${labelText(label)} (${formatCell(cell)})` : formatCell(cell);
  const is = `${name} ${isFormula ? "comes to" : "is"} ${valueText(value)}`;
  const [where, scale] = [describeOrigin(source.origin), describeFactor(factorOf(tie))];
  const has = `${where} has ${describePlaces(places)}`;
  const { named } = claim;
  const isSameLine = named && named.heading !== "" && places.length === 1 && places[0]?.row === named.row;
  const instead = named ? ` It has ${describePlace(isSameLine ? { ...named, line: "" } : named)}.` : "";
  const sentences: Record<Standing, string> = {
    tied: `${is}, and ${has}${scale}.`,
    unlike: `${is}, and ${has}${scale}.`,
    fiscal: `${is}, and ${has}${scale}.`,
    period: `${is}, which may be of the wrong period: ${has}.${instead}`,
    line: `${is}, which may be from the wrong line: ${has}.${instead}`,
    sign: `${is}, but ${has}, and ${claim.flipped ? "its sign was said to be reversed" : "no change of sign was stated"}.`,
    rounded: `${is}, and ${has}${scale}. Rounding can explain the difference.`,
    changed: `${is}, but ${has}${scale}.`,
    missing: `${is}, which is not in ${where}${describeFactor(source.origin.scale)}.${instead}`,
    withdrawn: `${is}, typed with no source after ${exactly(claim.value)} was not found in ${where}.${instead}`,
    scan: `${is}, read from ${where}, which is a picture that code cannot check.`,
  };
  return sentences[standingOf(snapshot, tie)];
}

/** Without the noise of a long addition. */
const amount = (total: number): string => exactly(Number(total.toPrecision(13)));

export function describeColumn({ source, then }: HeldColumn, difference?: Difference): string {
  const name = then.heading ? `The column ${labelText(then.heading)}` : "The column";
  const imported = `${name} was imported from ${describeOrigin(source.origin)} with ${counted(then.count, "number")} that came to ${amount(then.total)}`;
  if (!difference) return `${imported}, and still has the same numbers.`;
  const { now, cells, isRearranged } = difference;
  const present = `${imported}. It now has ${now.count.toLocaleString("en-US")} that come to ${amount(now.total)}`;
  if (isRearranged) return `${present}. Its rows have changed, so code can no longer tie them out.`;
  if (cells.length === 0) return `${present}, and they are not the same numbers.`;
  return `${present}, since ${cells.length > 1 ? "one of these" : "this one"} has been changed.`;
}
