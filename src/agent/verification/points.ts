import { partition } from "es-toolkit";
import { digest } from "../../base/hash.ts";
import type { Examination } from "../../checks/examiner.ts";
import type { ChangeFinding, Severity } from "../../checks/finding.ts";
import { parseArea } from "../../formula/address.ts";
import { cellsIn } from "../../workbook/cells.ts";
import { sameData } from "../../workbook/same-data.ts";
import { findSheet, type Snapshot } from "../../workbook/snapshot.ts";
import type { Concern, Review, RoundEntry } from "../entries.ts";

/** Whatever was raised in a round, by code or by a Reviewer. */
export interface Raised {
  readonly examination?: Examination;
  /** An earlier Reviewer's concerns, whose cells nothing has changed since. */
  readonly carried?: readonly Concern[];
  readonly review?: Review;
}

const concernOf = ({ cells, message, severity }: ChangeFinding): Concern => ({
  cells,
  issue: message,
  needsJudgment: severity !== "error",
});

/** The work's own, of these severities. */
export const codeConcerns = (
  examination: Examination | undefined,
  severities: readonly Severity[] = ["error", "warning"],
): Concern[] =>
  examination?.findings
    .filter(({ inherited, severity }) => !inherited && severities.includes(severity))
    .map(concernOf) ?? [];

export const inheritedConcerns = (examination: Examination | undefined): Concern[] =>
  examination?.findings.filter(({ inherited }) => inherited).map(concernOf) ?? [];

/** Something that a Reviewer can clear, by its number. */
export interface Point extends Concern {
  readonly number: number;
  readonly from: "warning" | "note" | "review";
}

export function pointsOf({ examination, carried = [] }: Raised): Point[] {
  const from = (source: Point["from"], concerns: readonly Concern[]) =>
    concerns.map((concern) => ({ ...concern, needsJudgment: true, from: source }));
  return [
    ...from("warning", codeConcerns(examination, ["warning"])),
    ...from("note", codeConcerns(examination, ["note"])),
    ...from("review", carried),
  ].map((point, index) => ({ ...point, number: index + 1 }));
}

const plain = ({ cells, issue, needsJudgment }: Concern): Concern => ({ cells, issue, needsJudgment });

/** A point is cleared only by its number and with a reason. Approving the whole clears none, and nothing clears an error. */
export function settle(raised: Raised) {
  const { examination, review } = raised;
  const reasonFor = ({ number }: Point) => review?.cleared.find(({ point }) => point === number)?.reason;
  const points = pointsOf(raised);
  const open = points.filter((point) => reasonFor(point) === undefined);
  const said = review?.concerns ?? [];
  const isSaidAgain = ({ from, cells }: Point) => from === "review" && said.some((now) => sameData(now.cells, cells));
  const standing = (from: Point["from"]) =>
    open.filter((point) => point.from === from && !isSaidAgain(point)).map(plain);
  const [choices, faults] = partition(said, ({ needsJudgment }) => needsJudgment);
  return {
    problems: [...codeConcerns(examination, ["error"]), ...faults],
    judgments: [...standing("warning"), ...standing("review"), ...choices],
    noted: standing("note"),
    cleared: points.flatMap((point) => {
      const reason = reasonFor(point);
      return reason === undefined ? [] : { ...plain(point), reason };
    }),
    byReviewers: [...standing("review"), ...said],
  };
}

function fingerprintOf(snapshot: Snapshot, { cells }: Concern): string {
  const areas = cells.flatMap((address) => parseArea(address) ?? []);
  const contents = areas.map((area) => {
    const sheet = findSheet(snapshot, area.sheet);
    return JSON.stringify(sheet && [[...cellsIn(sheet, area)], sheet.columnLines.get(area.left)?.size]);
  });
  return areas.length > 0 ? digest(contents) : "";
}

export const openConcerns = (round: Raised, now: Snapshot): RoundEntry["open"] =>
  settle(round).byReviewers.map((concern) => ({ ...concern, fingerprint: fingerprintOf(now, concern) }));

/** The next Reviewer's silence does not show that a concern was met. A change in its cells does. */
export const untouchedSince = (previous: RoundEntry | undefined, now: Snapshot): Concern[] =>
  (previous?.open ?? [])
    .filter((concern) =>
      concern.fingerprint === "" ? concern.needsJudgment : concern.fingerprint === fingerprintOf(now, concern),
    )
    .map(plain);
