import type { Severity } from "../../checks/finding.ts";
import type { MarkKind } from "../parts/mark.tsx";

/** Worst first. */
export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

export const SEVERITY_MARKS: Readonly<Record<Severity, MarkKind>> = {
  error: "error",
  warning: "warning",
  note: "info",
};
