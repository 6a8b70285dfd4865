import { type Model, ModelError } from "../model/model.ts";
import { entriesOf, type SubagentEnding } from "./entries.ts";
import { Pause } from "./halt.ts";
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
export function describeReport(run: Run, name: string, parent: string | undefined, { ending, text }: Report): string {
  const entries = run.transcript.entries.get();
  const own = entriesOf(entries, "subagent").findLast((entry) => entry.name === name && entry.parent === parent);
  const calls = new Set(entriesOf(run.transcript.thread(own?.id ?? ""), "call").map(({ id }) => id));
  const cards = entriesOf(entries, "card").filter((card) => card.calls?.some((id) => calls.has(id)));
  const labels = new Map(entriesOf(entries, "call").map(({ id, label }) => [id, label]));
  const record = cards.map(({ preview, status, detail, calls: own = [] }) => {
    // A title names only the largest part of a card.
    const title = own.length > 1 ? own.map((id) => labels.get(id)).join(", ") : preview.title;
    return `${title} (${status}${detail ? `: ${detail}` : ""})`;
  });
  return [
    `## ${name}: ${ENDINGS[ending]}`,
    text,
    ...(record.length > 0 ? [`[Crossfoot] Its cards: ${record.join("; ")}`] : []),
  ].join("\n");
}

function notRun(run: Run, assignment: Assignment): Report {
  const text = `One call runs at most ${TASKS_PER_DISPATCH} tasks. Send this one again in another call.`;
  const isEntered = entriesOf(run.transcript.entries.get(), "subagent").some(
    ({ parent, name }) => parent === assignment.parent && name === assignment.name,
  );
  if (!isEntered) run.transcript.update(enterSubagent(run, assignment), { ending: "not-run", report: text });
  return { ending: "not-run", text: `${text} The task was: ${assignment.task}` };
}

/** Runs the first three tasks at once. Only their reports come back. */
export async function delegate(run: Run, roster: Roster, tasks: readonly Task[], parent: string): Promise<Outcome> {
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
  // The main agent can work round a reader that failed. In place of a writer it would send another, to write again.
  const cause = rows.find(
    ({ report: { error } }, index) =>
      error instanceof Pause ||
      (error instanceof ModelError &&
        error.failure !== "overflow" &&
        assignments[index]?.role?.tools.some(({ kind }) => kind === "propose")),
  )?.report.error;
  if (cause) run.interrupt(cause);
  const anyReported = rows.some(({ report }) => hasReported(report));
  const status = run.signal.aborted ? "stopped" : anyReported ? "done" : "failed";
  return {
    status,
    ...(run.signal.aborted && { interrupted: true }),
    text: rows.map(({ name, report }) => describeReport(run, name, parent, report)).join("\n\n"),
  };
}
