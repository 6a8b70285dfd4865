import type { Checklist, Plan } from "./entries.ts";

export function describePlan({ title, summary, steps }: Plan): string {
  return [title, summary, steps.map((step, index) => `${index + 1}. ${step}`).join("\n")].filter(Boolean).join("\n\n");
}

export const describeChecklist = (checklist: Checklist): string =>
  checklist.map(({ text, status }) => `- [${status}] ${text}`).join("\n");

/** The plan in the plan role's report: its heading, its numbered steps, and the rest as the summary. */
export function planFromReport(report: string, fallbackTitle: string): Plan {
  const steps: string[] = [];
  const rest: string[] = [];
  let title: string | undefined;
  let inStep = false;
  for (const line of report.split(/\r?\n/)) {
    const heading = /^#\s+(.+)/.exec(line)?.[1];
    const step = /^\d+[.)]\s+(.+)/.exec(line)?.[1];
    inStep = step !== undefined || (inStep && /^\s+\S/.test(line));
    if (step !== undefined) steps.push(step);
    else if (inStep) steps.push(`${steps.pop()} ${line.trim()}`);
    else if (heading !== undefined && title === undefined) title = heading;
    else rest.push(line);
  }
  return {
    title: title ?? fallbackTitle,
    summary: rest
      .join("\n")
      .replace(/\n{3,}/g, "\n\n")
      .trim(),
    steps,
  };
}
