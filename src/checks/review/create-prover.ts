import { copyAfter, copyOf } from "../../calc/what-if/copy.ts";
import { judge } from "./judge.ts";
import { proveFix } from "./proof.ts";
import type { Prover } from "./prover.ts";
import { sectionsOf } from "./sections.ts";

export const createProver = (): Prover => ({
  assume: async (snapshot, edits) => copyAfter(snapshot, edits).snapshot,
  divide: async (snapshot, characters) => sectionsOf(copyOf(snapshot).snapshot, characters),
  proveFix: async (snapshot, edits) => proveFix(copyOf(snapshot), edits),
  judge: async (snapshot, evidence, work) => judge(copyOf(snapshot), evidence, work),
});
