import type { Prover } from "./prover.ts";

export const createProver = (): Prover => ({});
