import { isYear } from "../../analysis/structure/headings.ts";
import { DOWN } from "../../analysis/structure/lines.ts";
import { linkAt } from "../../analysis/structure/sums.ts";
import { someOf } from "../../base/wording.ts";
import { type Area, cornerOf } from "../../formula/address.ts";
import { heightOf, sizeOf, WHOLE_SHEET } from "../../formula/rect.ts";
import type { Fact } from "../examiner.ts";
import { bypassOf, isForReading } from "./bypasses.ts";
import { type Input, isRate, preparedLists } from "./inputs.ts";
import { AreaSet, fact, type Subject } from "./subject.ts";
import { unusedSeriesFacts } from "./unused-series.ts";
import { HELPER, NOTE } from "./vocabulary.ts";

const MOST_NAMED = 6;
const MOST_JUDGED = 100;
const DEEPEST_ECHO = 3;
const SHORTEST_DATA = 4;
const DATA_REACH = 20;

/** Read by a formula that does more than show it again, or test it. */
function isUsed(subject: Subject, area: Area, depth = 0): boolean {
  const { scan, copy } = subject;
  return scan.graph.dependents(area).some((readers) => {
    const first = cornerOf(readers);
    const isEcho = sizeOf(readers) === 1 && linkAt(scan, first) && scan.formula(first)?.term.kind === "reference";
    const passesOn = isEcho || HELPER.test(scan.rowLabel(first));
    if (copy.checkAt(first)?.kind === "identity") return false;
    return !passesOn || depth === DEEPEST_ECHO || isUsed(subject, readers, depth + 1);
  });
}

function wasRead(subject: Subject, { first }: Input): boolean {
  const origin = subject.origin(first);
  return origin !== undefined && subject.earlier.graph.isReferenced(origin) && !subject.scan.graph.isReferenced(first);
}

/** An assumption stands alone beside its label, or is a row of rates. Anything else may be a record. */
function isAssumption(subject: Subject, input: Input): boolean {
  const { scan } = subject;
  const { first, area, label } = input;
  const neighbours = [area.left - 1, area.right + 1].map((column) => scan.cell({ ...first, column })?.value);
  const notes = [label, scan.columnLabel(first), ...neighbours.filter((value) => typeof value === "string")];
  const isApart = neighbours.every((value) => typeof value !== "number") && heightOf(area) === 1;
  const hasShape = sizeOf(area) === 1 || isRate(subject, input);
  return isApart && hasShape && scan.rowLabel(first) !== "" && !notes.some((note) => NOTE.test(note));
}

/** One of a long list of typed figures, none of which is read. */
function isPlainData({ scan }: Subject, { first }: Input): boolean {
  const list = [first];
  for (const side of [-1, 1]) {
    for (let by = 1; by <= DATA_REACH && scan.number(DOWN.step(first, side * by)) !== undefined; by++)
      list.push(DOWN.step(first, side * by));
  }
  return list.length >= SHORTEST_DATA && list.every((cell) => !scan.formula(cell) && !scan.graph.isReferenced(cell));
}

/** As on a cover sheet, where it dates the model. */
const namesYear = ({ scan }: Subject, { first, isDiscrete }: Input): boolean =>
  isDiscrete && isYear(scan.number(first) ?? 0);

/** The work wrote calculations, and none of them reads this. */
const isLeftOut = (subject: Subject, input: Input): boolean =>
  subject.fills.length > 0 &&
  !subject.scan.graph.isReferenced(input.first) &&
  !isForReading(input) &&
  !namesYear(subject, input) &&
  !isPlainData(subject, input);

/**
 * Assumptions that nothing uses. One that the work wrote or cut off needs a reason, if the work also wrote calculations.
 * Any other may be waiting for the next step, unless there is a sign that the work went round it.
 */
export function deadInputFacts(subject: Subject, inputs: readonly Input[]): Fact[] {
  const { scan, written, fills } = subject;
  const dead = inputs.filter((input) => isAssumption(subject, input) && !isUsed(subject, input.area));
  const used = dead.length > 0 ? inputs.filter((input) => input.isOwn && isUsed(subject, input.area)) : [];
  // INDIRECT and OFFSET may read an input without the graph knowing.
  const canTell = !scan.graph.computedBlocks().some((block) => written.overlaps(block));
  const prepared = new AreaSet(dead.length > 0 ? preparedLists(subject) : []);
  const judged = dead.map((input, index) => {
    const isInvolved = input.isOwn || wasRead(subject, input);
    const isJudged =
      (isInvolved || prepared.has(input.first)) && canTell && index < MOST_JUDGED && (fills.length > 0 || !input.isOwn);
    const sign = isJudged ? bypassOf({ subject, input, used, isInvolved }) : undefined;
    const needsReason = isJudged && isInvolved && isLeftOut(subject, input);
    return { input, isInvolved, evidence: sign ?? (needsReason ? "no formula uses it" : undefined) };
  });
  // A fresh list of assumptions is expected to be unused, and so is a sheet of plain data. A changed input is not.
  const isNotable = ({ first }: Input) =>
    (fills.length > 0 || typeof subject.earlierCell(first)?.value === "number") &&
    scan.graph.readers({ sheet: first.sheet, ...WHOLE_SHEET }).length > 0;
  const idle = judged.filter(
    ({ input, isInvolved, evidence }) =>
      isInvolved && !evidence && isNotable(input) && !scan.graph.isReferenced(input.first),
  );
  const names = someOf(
    idle.map(({ input }) => subject.name(input.first)),
    MOST_NAMED,
  );
  return [
    ...(canTell ? unusedSeriesFacts(subject) : []),
    ...judged.flatMap(({ input: { area, first }, evidence }) =>
      evidence ? [fact("dead-input", "judgment", [area], `${subject.name(first)} drives nothing: ${evidence}.`)] : [],
    ),
    ...(idle.length > 0
      ? [
          fact(
            "dead-input",
            "suspicion",
            idle.map(({ input }) => input.area),
            `No formula uses ${names}.`,
          ),
        ]
      : []),
  ];
}
