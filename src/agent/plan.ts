import type { Checklist, Plan } from "./entries.ts";

export function describePlan({ title, summary, steps }: Plan): string {
  return [title, summary, steps.map((step, index) => `${index + 1}. ${step}`).join("\n")].filter(Boolean).join("\n\n");
}

export const describeChecklist = (checklist: Checklist): string =>
  checklist.map(({ text, status }) => `- [${status}] ${text}`).join("\n");
