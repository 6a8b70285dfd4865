import { getLocale, listLocales } from "numfmt";
import { patternOf } from "../../analysis/structure/patterns.ts";
import type { CellAddress } from "../../formula/address.ts";
import { findCell, formulasWhere } from "../../workbook/cells.ts";
import type { Cell, Snapshot, Value } from "../../workbook/snapshot.ts";
import { Frame } from "../formulas/operand.ts";
import { kindOfCode } from "../functions/overrides/formatting.ts";
import { itemOf } from "../values/matrix.ts";
import { type Baseline, Overlay } from "./overlay.ts";
import { evaluateAlone } from "./saved-results.ts";

// A file does not say in which language it was calculated, but the texts that it saved show it.

const ENGLISH = "en";
/** Enough different results of one filled formula to see every month. */
const MOST_OF_A_PATTERN = 24;
const MOST_WITNESSES = 500;

/** Calculates in one language, and notes the format codes that it meets. */
class Probe extends Overlay {
  language = ENGLISH;
  codes: string[] = [];

  override languagesOf(code: string): readonly string[] {
    this.codes.push(code);
    return [this.language];
  }
}

interface Witness extends CellAddress {
  readonly cell: Cell;
}

function witnessesIn(snapshot: Snapshot): Witness[] {
  const seen = new Map<string, Set<Value>>();
  const isFormatted = ({ formula = "", value, uncalculated }: Cell) =>
    typeof value === "string" && uncalculated === undefined && /\b(TEXT|DOLLAR|FIXED)\(/i.test(formula);
  const witnesses = formulasWhere(snapshot, isFormatted).flatMap((address) => {
    const cell = findCell(snapshot, address);
    const pattern = patternOf(cell?.formula ?? "", address.row, address.column);
    const values = seen.get(pattern) ?? new Set();
    if (!cell || values.has(cell.value) || values.size >= MOST_OF_A_PATTERN) return [];
    seen.set(pattern, values.add(cell.value));
    return { ...address, cell };
  });
  return witnesses.slice(0, MOST_WITNESSES);
}

/** What is left of a text without its numbers and its names of months and days. An outdated result has the same. */
function outlineOf(text: string, language: string): string {
  const { mmmm = [], mmm = [], dddd = [], ddd = [] } = getLocale(language) ?? {};
  const names = [...mmmm, ...dddd, ...mmm, ...ddd].map((name) => name.toLowerCase());
  const unnamed = names.reduce((rest, name) => rest.replaceAll(name, "\0"), text.toLowerCase());
  return unnamed.replace(/[-()]|\b[ap]m\b/g, "").replace(/\d+(,\d{3}(?!\d))*/g, "0");
}

/**
 * For a format code, the languages in which it may have been calculated. None if the saved results show regional
 * settings that we cannot follow, such as a decimal comma or `JJJJ` for the year.
 */
export function languagesIn(baseline: Baseline): (code: string) => readonly string[] {
  const probe = new Probe(baseline.snapshot, baseline);
  const replay = ({ sheet, row, column, cell }: Witness, language: string) => {
    [probe.language, probe.codes] = [language, []];
    const frame = new Frame(probe, sheet, row, column);
    const [ours, saved] = [itemOf(evaluateAlone(cell, frame), 0, 0), String(cell.value)];
    const isForeign =
      frame.problem === undefined &&
      (typeof ours !== "string" || outlineOf(ours, language) !== outlineOf(saved, language));
    return { codes: probe.codes, isSame: ours === saved, isForeign };
  };
  const witnesses = witnessesIn(baseline.snapshot);
  const inEnglish = witnesses.map((witness) => replay(witness, ENGLISH));
  if (!inEnglish.some(({ isForeign, codes }) => isForeign && codes.length > 0)) return () => [ENGLISH];

  const dated = witnesses.filter((_, index) => inEnglish[index]?.codes.some((code) => kindOfCode(code) === "date"));
  const scoreOf = (language: string) => dated.filter((witness) => replay(witness, language).isSame).length;
  const scores = new Map(listLocales().map((language) => [language, scoreOf(language)]));
  const best = Math.max(...scores.values());
  const isEnglish = scores.get(ENGLISH) === best;
  const languages = isEnglish ? [ENGLISH] : [...scores.keys()].filter((language) => scores.get(language) === best);

  const support = new Map<string, number>();
  for (const { codes, isSame, isForeign } of witnesses.map((witness) => replay(witness, languages[0] ?? ENGLISH))) {
    for (const code of codes) support.set(code, (support.get(code) ?? 0) + Number(isSame) - Number(isForeign));
  }
  const doubted = new Set([...support].flatMap(([code, votes]) => (votes < 0 ? kindOfCode(code) : [])));
  return (code) => {
    const votes = support.get(code);
    // Of the letters for dates, only the month's is the same in nearly every language.
    const isUnknown = !isEnglish && kindOfCode(code) === "date" && !/^m+$/i.test(code);
    const isTrusted = votes === undefined ? !isUnknown && !doubted.has(kindOfCode(code)) : votes >= 0;
    return isTrusted ? languages : [];
  };
}
