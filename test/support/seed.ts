/** A property test's seed: its own, unless `SEED` asks for other cases. */
export const seed = (own: number): number => Number(process.env.SEED ?? own);
