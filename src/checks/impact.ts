import type { JobOptions } from "../base/job.ts";
import type { Copy } from "../calc/what-if/copy.ts";
import { type Finding, worstFirst } from "./finding.ts";
import { describeProof } from "./review/describe.ts";
import { Proofs } from "./review/proof-budget.ts";

/**
 * These guess from the layout what a formula should be. If the model's own check passes now and would fail then, the
 * guess is wrong. A plug or a typed number is often there to make a check pass, so the same does not clear it.
 */
const FROM_LAYOUT: readonly Finding["rule"][] = ["short-range", "flipped-sign", "period-offset"];

/** The finding with what its proof showed. Only a fix that holds is left in it. */
function withProof({ fix, edits, ...finding }: Finding, proofs: Proofs): Finding {
  if (fix === undefined && edits === undefined) return finding;
  const proof = proofs.of(edits, finding.dependents);
  const { message: issue } = finding;
  const isCleared =
    !proof.proved && proof.breaksCheck && finding.severity === "warning" && FROM_LAYOUT.includes(finding.rule);
  return {
    ...finding,
    ...(isCleared && { severity: "note" }),
    message: `${issue} ${describeProof(proof)}`,
    issue,
    proof,
    ...(proof.proved && { fix, edits }),
  };
}

const impactOf = ({ proof }: Finding): number => (proof?.proved && proof.movesKeyOutput ? proof.size : 0);

/** Proves the fixes in the order given, and ranks each severity's findings by how far those move the key outputs. */
export function rankByImpact(
  copy: Copy,
  findings: readonly Finding[],
  evaluations: number,
  work: JobOptions,
): { findings: Finding[]; gaps: string[] } {
  const proofs = new Proofs(copy, evaluations, work);
  const proved = findings.map((finding) => withProof(finding, proofs));
  return { findings: proved.sort((a, b) => worstFirst(a, b) || impactOf(b) - impactOf(a)), gaps: proofs.gaps() };
}
