/** What a review asks of the calculation copy. */
export type Prover = Record<never, never>;
