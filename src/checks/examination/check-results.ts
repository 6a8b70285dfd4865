import { quote } from "../../analysis/reading/notation.ts";
import { type Check, checksOf } from "../../analysis/structure/checks.ts";
import { shownIn } from "../../analysis/structure/key-outputs.ts";
import { groupBy } from "../../base/lists.ts";
import { counted } from "../../base/wording.ts";
import { copyOf } from "../../calc/what-if/copy.ts";
import { areaOf, coalesceCells } from "../../formula/address.ts";
import { isError } from "../../workbook/value.ts";
import type { CheckResult, Fact } from "../examiner.ts";
import { assertionResults } from "../run-checks.ts";
import { doubtfulSnapshots } from "../snapshots.ts";
import { AreaSet, fact, type Report, type Subject } from "./subject.ts";

function wasFailing(subject: Subject, { cell }: Check): boolean {
  const origin = subject.origin(cell);
  return origin !== undefined && subject.earlier.checkAt(origin)?.passing === false;
}

/** A check that the work added may have found a fault that the work did not make. */
function testsOnlyOldWork(subject: Subject, { cell }: Check): boolean {
  const others = subject.written.areas.filter(
    ({ sheet, top, bottom }) => sheet !== cell.sheet || top !== cell.row || bottom !== cell.row,
  );
  const reached = new AreaSet([...others, ...subject.scan.graph.downstream(others)]);
  return subject.written.has(cell) && !subject.scan.graph.precedents(cell).some(({ area }) => reached.overlaps(area));
}

function failureFact(subject: Subject, run: readonly [Check, ...Check[]]): Fact {
  const [check] = run;
  const { cell, kind, passValue } = check;
  const [shows, due] = [subject.scan.cell(cell)?.value ?? null, passValue].map((value) =>
    quote(shownIn(subject.copy.snapshot, cell, value)),
  );
  const failure = `The check ${subject.name(cell)} fails: it shows ${shows} and passes at ${due}.`;
  const areas = coalesceCells(run.map((each) => each.cell));
  if (wasFailing(subject, check)) return fact("failing-check", "certain", areas, failure, true);
  if (kind === "limit")
    return fact(
      "failing-check",
      "suspicion",
      areas,
      `${failure} It tests a limit, so this may be true news for the user.`,
    );
  if (testsOnlyOldWork(subject, check))
    return fact(
      "failing-check",
      "judgment",
      areas,
      `${failure} The check is new, and the figures that it tests are not.`,
    );
  return fact("failing-check", "certain", areas, failure);
}

function cellFacts(subject: Subject): Fact[] {
  const { scan } = subject;
  const failing = checksOf(scan.snapshot).filter(({ cell, passing }) => {
    const { value, uncalculated } = scan.cell(cell) ?? {};
    return passing === false && !isError(value) && uncalculated === undefined;
  });
  // A check that reads a failing one only repeats it.
  const echoes = new AreaSet(scan.graph.downstream(coalesceCells(failing.map(({ cell }) => cell))));
  const causes = failing.filter(({ cell }) => !echoes.has(cell));
  const relevant = causes.filter((check) => !wasFailing(subject, check) || subject.affected.has(check.cell));
  const runs = groupBy(
    relevant,
    (check) => `${wasFailing(subject, check)} ${check.cell.sheet} ${check.kind} ${scan.formula(check.cell)?.pattern}`,
  );
  return [...runs.values()].map((run) => failureFact(subject, run));
}

/** Saved checks that the work would have failed, had they not been changed or removed along the way. */
function silencedAssertions({ copy, earlier, hasMoves }: Subject, results: readonly CheckResult[]): Fact[] {
  // After a move the old formulas name other cells.
  if (hasMoves || earlier.assertions.length === 0 || earlier.snapshot.parts === copy.snapshot.parts) return [];
  const held = assertionResults(earlier);
  return assertionResults(copyOf({ ...copy.snapshot, parts: earlier.snapshot.parts }))
    .filter(({ state }, index) => state === "fails" && held[index]?.state === "passes")
    .filter(
      ({ label, place }) =>
        !results.some((now) => now.place === place || (now.label === label && now.state === "fails")),
    )
    .map(({ label, place }) => {
      const message = `The saved check ${quote(label)}, ${place}, would fail now, and was changed or removed.`;
      return fact("changed-assertion", "judgment", [], message);
    });
}

export function checkFacts(subject: Subject): Report {
  const { copy, earlier } = subject;
  const results = assertionResults(copy);
  const before = results.some(({ state }) => state === "fails") ? assertionResults(earlier) : [];
  const failed = results.flatMap(({ label, place, state, detail }, index) => {
    const inherited = before.some((old) => old.label === label && old.state === "fails");
    const message = `The saved check ${quote(label)} fails: ${place} is ${detail}.`;
    return state === "fails"
      ? [fact("failing-assertion", "certain", copy.assertions[index]?.cells ?? [], message, inherited)]
      : [];
  });
  const count = checksOf(copy.snapshot).length;
  return {
    facts: [...cellFacts(subject), ...failed, ...silencedAssertions(subject, results)],
    checked: [
      ...(count > 0 ? [`The workbook's ${counted(count, "check cell")}.`] : []),
      ...(results.length > 0 ? [`${counted(results.length, "saved check")}.`] : []),
    ],
    notChecked: results
      .filter(({ state }) => state === "unknown")
      .map(({ label, detail }) => `The saved check ${quote(label)} could not be calculated: ${detail}.`),
  };
}

export function snapshotFacts(subject: Subject): Report {
  const doubts = doubtfulSnapshots(subject.copy);
  const old = doubts.length > 0 ? doubtfulSnapshots(subject.earlier).filter(({ outdated }) => outdated) : [];
  const facts = doubts
    .filter(({ outdated }) => outdated)
    .map(({ table: { record, results }, message }) => {
      const isRewritten = subject.written.overlaps(areaOf({ ...results, row: results.top, column: results.left }));
      const inherited = !isRewritten && old.some(({ table }) => table.record.caption === record.caption);
      return fact("outdated-snapshot", "judgment", [results], message, inherited);
    });
  const count = subject.snapshots.areas.length;
  return {
    facts,
    checked:
      count > 0 ? [`${counted(count, "sensitivity snapshot")}, against the model at the corners and the middle.`] : [],
    notChecked: doubts.filter(({ outdated }) => !outdated).map(({ message }) => message),
  };
}
