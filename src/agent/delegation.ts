import type { Model } from "../model/model.ts";
import { entriesOf, type SubagentEnding } from "./entries.ts";
import type { Role } from "./role.ts";
import type { Run } from "./run.ts";
import { type Assignment, enterSubagent, hasReported, type Report, runSubagent } from "./subagent.ts";
import type { Outcome, Task } from "./tool.ts";

export const TASKS_PER_DISPATCH = 3;

/** The roles that can be sent, and the model that each runs on. */
export interface Roster {
  roles(): readonly Role[];
  find(name: string): Role | undefined;
  modelFor(role: Role): Promise<Model>;
}

const ENDINGS: Readonly<Record<SubagentEnding, string>> = {
  finished: "finished",
  "out-of-turns": "out of turns, so this may be incomplete",
  stopped: "stopped",
  failed: "failed",
  "not-run": "not run",
};

/** A report with its ending, and what the gate knows of its cards, since a report can claim more than was done. */
export function describeReport(run: Run, name: string, since: number, { ending, text }: Report): string {
  const cards = entriesOf(run.transcript.entries.get().slice(since), "card").filter(
    ({ proposer }) => proposer === name,
  );
  const record = cards.map(
    ({ preview, status, detail }) => `${preview.title} (${status}${detail ? `: ${detail}` : ""})`,
  );
  return [
    `## ${name}: ${ENDINGS[ending]}`,
    text,
    ...(record.length > 0 ? [`[Crossfoot] Its cards: ${record.join("; ")}`] : []),
  ].join("\n");
}

function notRun(run: Run, assignment: Assignment): Report {
  const text = `One call runs at most ${TASKS_PER_DISPATCH} tasks. Send this one again in another call.`;
  run.transcript.update(enterSubagent(run, assignment), { ending: "not-run", report: text });
  return { ending: "not-run", text: `${text} The task was: ${assignment.task}` };
}

/** Runs the first three tasks at once. Only their reports come back. */
export async function delegate(run: Run, roster: Roster, tasks: readonly Task[], parent: string): Promise<Outcome> {
  const since = run.transcript.entries.get().length;
  const assignments = await Promise.all(
    tasks.map(async ({ role: wanted, task, maxTurns }, index) => {
      const role = roster.find(wanted);
      const name = `${role?.title ?? wanted}${tasks.length > 1 ? ` ${index + 1}` : ""}`;
      return role ? { role, name, task, maxTurns, parent, model: await roster.modelFor(role) } : { name, wanted };
    }),
  );
  const rows = await Promise.all(
    assignments.map(async (assignment, index): Promise<{ name: string; report: Report }> => {
      const { name } = assignment;
      if (assignment.role)
        return {
          name,
          report: index < TASKS_PER_DISPATCH ? await runSubagent(run, assignment) : notRun(run, assignment),
        };
      const text = `There is no role "${assignment.wanted}". The roles are: ${roster
        .roles()
        .map((role) => role.name)
        .join(", ")}.`;
      return { name, report: { ending: "not-run", text } };
    }),
  );
  const anyReported = rows.some(({ report }) => hasReported(report));
  const status = run.signal.aborted ? "stopped" : anyReported ? "done" : "failed";
  return { status, text: rows.map(({ name, report }) => describeReport(run, name, since, report)).join("\n\n") };
}
