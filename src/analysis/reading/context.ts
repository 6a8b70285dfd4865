import { tokenize, tokenTypes } from "@borgar/fx";
import { someOf } from "../../base/wording.ts";
import {
  type Area,
  areaOf,
  areasOverlap,
  coalesceCells,
  cornerOf,
  formatArea,
  parseArea,
} from "../../formula/address.ts";
import { findCell } from "../../workbook/cells.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import { requireSheet } from "../../workbook/resolve.ts";
import type { DefinedName, Snapshot } from "../../workbook/snapshot.ts";
import { graphOf } from "../graph/graph.ts";
import { nameText } from "./names.ts";
import { oneLine } from "./notation.ts";
import { describeCharts } from "./objects.ts";

const MOST_NAMES = 20;
const MOST_PLACES = 12;

/** Those that its formulas use, and then those that stand for its cells. */
function namesIn(snapshot: Snapshot, area: Area): DefinedName[] {
  const names = modelNames(snapshot.names).filter(({ name }) => !name.startsWith("_xl"));
  if (names.length === 0) return [];
  const spelt = graphOf(snapshot)
    .slicesIn(area.sheet, area)
    .flatMap(({ block }) => tokenize(findCell(snapshot, cornerOf(block))?.formula ?? ""))
    .flatMap(({ type, value }) => (type === tokenTypes.REF_NAMED ? value.replace(/.*!/, "").toLowerCase() : []));
  const used = new Set(spelt);
  const isUsed = ({ name, sheet = area.sheet }: DefinedName) => sheet === area.sheet && used.has(name.toLowerCase());
  const isHere = ({ formula, hidden }: DefinedName) => {
    const target = parseArea(formula.slice(1));
    return !hidden && target !== undefined && areasOverlap(target, area);
  };
  return [...new Set([...names.filter(isUsed), ...names.filter(isHere)])];
}

/** What the formulas of an area do not show line by line: the names that they use, the loops that they are in, and its charts. */
export function contextOf(snapshot: Snapshot, area: Area): string[] {
  const names = namesIn(snapshot, area).map((name) => nameText(snapshot, name));
  const loops = graphOf(snapshot)
    .cycles()
    .filter((cells) => cells.some((cell) => areasOverlap(areaOf(cell), area)));
  // Each period has a loop of its own, through the same rows.
  const places = someOf(coalesceCells(loops.flat()).map(formatArea), MOST_PLACES);
  const iteration = snapshot.calculation.iterate ? "on" : "off";
  return [
    ...(names.length > 0 ? [`Names: ${someOf(names, MOST_NAMES, "; ")}`] : []),
    ...(loops.length > 0 ? [`Circular, with iteration ${iteration}: ${oneLine(places)}`] : []),
    ...describeCharts(requireSheet(snapshot, area.sheet), area),
  ];
}
