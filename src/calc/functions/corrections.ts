import type { Implementation } from "../formulas/operand.ts";

export const CORRECTIONS: Readonly<Record<string, Implementation>> = {};
