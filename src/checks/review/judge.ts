import { compact, partition, sumBy } from "es-toolkit";
import type { JobOptions } from "../../base/job.ts";
import type { Copy } from "../../calc/what-if/copy.ts";
import { type Area, cornerOf } from "../../formula/address.ts";
import { toPattern } from "../../formula/pattern.ts";
import { intersection, sizeOf } from "../../formula/rect.ts";
import type { Edit } from "../../workbook/edit.ts";
import { WorkbookError } from "../../workbook/errors.ts";
import { dismissedFindings } from "../../workbook/parts/stored-list.ts";
import { worstFirst } from "../finding.ts";
import { areasOf, type Candidate, fromClaim, fromFinding } from "./candidates.ts";
import { describeParts, describeProof, withoutProof } from "./describe.ts";
import { proveFix } from "./proof.ts";
import { Proofs } from "./proof-budget.ts";
import type { Dispute, Evidence, Judgment, Proved, ReviewFinding } from "./prover.ts";
import { anyOverlap, targetsOf } from "./trial.ts";

/** In cell evaluations, for the proofs of one review. */
const EVALUATIONS = 3_000_000;
/** Symptoms are looked for downstream of this many findings, from the top. */
const MOST_CAUSES = 50;

const provedOf = ({ proof }: Candidate): Proved | undefined => (proof?.proved ? proof : undefined);

/** Whether the cells of `inner` all lie in `outer`, whose areas do not overlap. */
function liesIn(inner: readonly Area[], outer: readonly Area[]): boolean {
  const shared = (a: Area, b: Area) => {
    const rect = a.sheet === b.sheet ? intersection(a, b) : undefined;
    return rect ? sizeOf(rect) : 0;
  };
  return inner.length > 0 && inner.every((area) => sumBy(outer, (other) => shared(area, other)) >= sizeOf(area));
}

/** The worst first, so that a budget that runs out leaves the least. The audit has proved its own. */
function proveAll(copy: Copy, candidates: readonly Candidate[], work: JobOptions): Candidate[] {
  const proofs = new Proofs(copy, EVALUATIONS, work);
  return candidates.toSorted(worstFirst).map((candidate) => {
    const { edits, proof, dependents } = candidate;
    return edits && !proof ? { ...candidate, proof: proofs.of(edits, dependents) } : candidate;
  });
}

const fixPattern = ({ fix, areas: [first] }: Candidate) =>
  first && fix?.startsWith("=") ? toPattern(fix, cornerOf(first)).replaceAll(" ", "").toUpperCase() : fix;

/** One fix for the same cells or some of them, or the same cells without two proved fixes to choose from. */
function isSame(a: Candidate, b: Candidate): boolean {
  const within = [liesIn(a.areas, b.areas), liesIn(b.areas, a.areas)];
  if (within.includes(true) && a.fix !== undefined && fixPattern(a) === fixPattern(b)) return true;
  return !within.includes(false) && !(provedOf(a) && provedOf(b));
}

/** Has the words of both, and the fix that was proved, or of two the wider. */
function joined(earlier: Candidate, later: Candidate): Candidate {
  const worth = (one: Candidate) =>
    provedOf(one) ? 1 + sumBy(targetsOf(one.edits ?? []), sizeOf) : Number(one.proof !== undefined);
  return {
    ...(worth(later) > worth(earlier) ? later : earlier),
    id: earlier.id,
    rule: earlier.rule,
    severity: worstFirst(earlier, later) <= 0 ? earlier.severity : later.severity,
    foundBy: [...new Set([...earlier.foundBy, ...later.foundBy])],
    issue: earlier.issue.includes(later.issue) ? earlier.issue : `${earlier.issue} ${later.issue}`,
  };
}

/** Code's findings are distinct already, so only a model's can repeat another. */
function merged(candidates: readonly Candidate[]): Candidate[] {
  const [kept, claimed] = partition(candidates, ({ rule }) => rule !== "review");
  for (const claim of claimed) {
    const index = kept.findIndex((other) => isSame(other, claim));
    const twin = kept[index];
    if (twin) kept[index] = joined(twin, claim);
    else kept.push(claim);
  }
  return kept;
}

/** A reader may dispute what code found in its own section, unless that is an error. */
function withDisputes({ snapshot }: Copy, candidates: readonly Candidate[], disputes: readonly Dispute[]): Candidate[] {
  const placed = disputes.flatMap((dispute) => {
    try {
      return { ...dispute, areas: areasOf(snapshot, dispute) };
    } catch (error) {
      if (error instanceof WorkbookError) return [];
      throw error;
    }
  });
  return candidates.map((candidate) => {
    if (candidate.rule === "review" || candidate.severity === "error") return candidate;
    const dispute = placed.find(
      ({ areas, section }) =>
        anyOverlap(candidate.areas, section.areas) && areas.some((area) => liesIn([area], candidate.areas)),
    );
    return dispute ? { ...candidate, disputed: dispute.reason } : candidate;
  });
}

/** What moves a key output, by how far; then the rest, by severity; then notes; and what is disputed last. */
function byEffect(a: Candidate, b: Candidate): number {
  const isNote = (one: Candidate) => Number(one.severity === "note");
  const size = (one: Candidate) => provedOf(one)?.size ?? 0;
  const keySize = (one: Candidate) => (provedOf(one)?.movesKeyOutput ? size(one) : 0);
  return (
    Number(a.disputed !== undefined) - Number(b.disputed !== undefined) ||
    isNote(a) - isNote(b) ||
    keySize(b) - keySize(a) ||
    worstFirst(a, b) ||
    size(b) - size(a) ||
    b.dependents - a.dependents
  );
}

/** A finding with no fix of its own follows the one whose fix clears it, and never precedes all that feed it. */
function causesFirst({ graph }: Copy, ranked: readonly Candidate[]): Candidate[] {
  const causes = ranked
    .map((cause, rank) => ({ cause, rank }))
    .filter(({ cause }) => cause.proof && cause.severity !== "note" && cause.disputed === undefined)
    .slice(0, MOST_CAUSES)
    .map((one) => ({ ...one, reach: graph.downstream(one.cause.areas) }));
  const placed = ranked.map((finding, rank) => {
    if (finding.proof || finding.disputed !== undefined) return { finding, rank };
    const cure = causes.find(({ cause }) => liesIn(finding.areas, provedOf(cause)?.mends ?? []));
    if (cure) return { finding: { ...finding, causedBy: cure.cause.id }, rank: cure.rank + 0.5 };
    const feeder = causes.find(({ reach }) => liesIn(finding.areas, reach));
    return { finding, rank: Math.max(rank, feeder ? feeder.rank + 0.5 : 0) };
  });
  return placed.sort((a, b) => a.rank - b.rank).map(({ finding }) => finding);
}

function finished({ areas: _areas, fix, fixes, edits, ...finding }: Candidate): ReviewFinding {
  const { proof, disputed } = finding;
  const issue = compact([
    finding.issue,
    proof?.proved && fixes && describeParts(fixes),
    disputed && `A language model disputes this: ${disputed}`,
  ]).join(" ");
  const outcome = proof ? describeProof(proof) : withoutProof(finding);
  const message = outcome ? `${issue} ${outcome}` : issue;
  return { ...finding, issue, message, ...(proof?.proved && { fix, edits, ...(fixes && { fixes }) }) };
}

/** Of two fixes for one cell, the higher counts. */
function jointOf(copy: Copy, findings: readonly ReviewFinding[]): Judgment["joint"] {
  const taken: (readonly Edit[])[] = [];
  const written: Area[] = [];
  for (const { edits, severity, disputed } of findings) {
    if (!edits || severity === "note" || disputed !== undefined || anyOverlap(targetsOf(edits), written)) continue;
    taken.push(edits);
    written.push(...targetsOf(edits));
  }
  return taken.length > 1 ? { fixes: taken.length, proof: proveFix(copy, taken.flat()) } : undefined;
}

/** Proves what code and models found alike, merges what they found twice, and ranks it. */
export function judge(copy: Copy, { findings, claims, disputes = [] }: Evidence, work: JobOptions = {}): Judgment {
  const rejected: string[] = [];
  const claimed = claims.flatMap((claim) => {
    try {
      return fromClaim(copy, claim);
    } catch (error) {
      if (!(error instanceof WorkbookError)) throw error;
      rejected.push(
        `${claim.section.name}: a finding at ${claim.cells.join(", ") || "no cell"} was set aside, since the workbook has no such cells. ${error.message}`,
      );
      return [];
    }
  });
  const dismissedIds = new Set(dismissedFindings.read(copy.snapshot));
  const proved = proveAll(copy, [...claimed, ...findings.map(fromFinding)], work);
  const all = withDisputes(copy, merged(proved), disputes).sort(byEffect);
  const [dismissed, open] = partition(all, ({ id }) => dismissedIds.has(id));
  const ranked = causesFirst(copy, open).map(finished);
  return { findings: ranked, dismissed: dismissed.map(finished), joint: jointOf(copy, ranked), rejected };
}
