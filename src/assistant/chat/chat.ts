import { closest } from "fastest-levenshtein";
import { latestChanges } from "../../agent/change.ts";
import { costOf, describeCost } from "../../agent/cost.ts";
import { type Entry, entriesOf, MAIN_THREAD, type NoticeEntry } from "../../agent/entries.ts";
import type { Run } from "../../agent/run.ts";
import { groupBy } from "../../base/lists.ts";
import { messageOf } from "../../base/wording.ts";
import type { Agents, Changes, Chat, Command, Conversations, Draft } from "../assistant.ts";
import { ROLE_ALIASES, ROLE_LIST } from "../library/role-list.ts";
import { COMMANDS, type CommandName, isCommandName, parseCommand } from "./command-list.ts";
import { planActions } from "./plans.ts";
import type { Runner } from "./runner.ts";

const LONGEST_TITLE = 50;

/** Markdown: the conversation's cost, then each run's, then within a run each sub-agent's. */
function costReport(entries: readonly Entry[]): string {
  const runs = [...groupBy(entries, ({ run }) => run).values()].filter((own) => costOf(own).requests > 0);
  const lines = runs.flatMap((own) => {
    const title = (entriesOf(own, "user")[0]?.text ?? "Plan review").replace(/[\s`]+/g, " ");
    const share = (name: string, thread: string) =>
      `  - ${name}: ${describeCost(costOf(own.filter((entry) => entry.thread === thread)))}`;
    const subagents = entriesOf(own, "subagent").filter(({ ending }) => ending !== "not-run");
    const shares =
      subagents.length > 0
        ? [share("Main agent", MAIN_THREAD), ...subagents.map(({ name, model, id }) => share(`${name} (${model})`, id))]
        : [];
    return [
      `- \`${title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE)}…` : title}\`: ${describeCost(costOf(own))}`,
      ...shares,
    ];
  });
  return [`This conversation: ${describeCost(costOf(entries))}.`, "", ...lines].join("\n").trim();
}

function listCommands(agents: Agents): Command[] {
  const builtIn = Object.entries(ROLE_LIST).map(([name, { description }]) => ({ name, description }));
  const roles = [...builtIn, ...agents.list.get().filter(({ state }) => state === "on")];
  const agent = (name: string, description: string): Command => ({
    name,
    description,
    argument: "task",
    kind: "agent",
  });
  return [
    ...Object.entries(COMMANDS).map(([name, about]): Command => ({ name, ...about, kind: "command" })),
    ...roles.filter(({ name }) => !isCommandName(name)).map(({ name, description }) => agent(name, description)),
    ...[...ROLE_ALIASES].map(([alias, name]) => agent(alias, `The same as /${name}.`)),
  ];
}

/** Turns what the user types and clicks into runs. */
export function createChat(runner: Runner, changes: Changes, conversations: Conversations): Chat {
  const { transcript, mode, gate, questions, permits } = runner.session;
  const say = (text: string, tone: NoticeEntry["tone"] = "info", log = transcript) =>
    void log.add("notice", { tone, text });
  const { agents, inbox } = runner.services;
  const start = (draft: Draft) => runner.send(draft);
  runner.jobFor = (draft) =>
    parseCommand(draft.text)?.name === "undo" ? runner.actionJob(undoLatest) : runner.requestJob(draft);

  function sendAgent(draft: Draft, name: string, task: string): void {
    const names = listCommands(agents).map((command) => command.name);
    const idle = names.includes(name) ? undefined : agents.list.get().find((agent) => agent.name === name);
    if (idle?.state === "skipped") say(`/${name} cannot run. ${idle.warnings.join(" ")}`, "error");
    else if (idle)
      say(`/${name} came with this workbook, and is off. Read and enable it in Settings → Agents.`, "error");
    else if (!names.includes(name))
      say(`There is no command or agent /${name}. Did you mean /${closest(name, names)}? /help lists them.`, "error");
    else if (task === "") say(`/${name} needs a task after it.`, "error");
    else start(draft);
  }

  async function undoLatest(run: Run): Promise<void> {
    const [change] = latestChanges(changes.journal.get(), "change");
    if (change) await changes.undo(change.id);
    say(change ? `Undone: ${change.title}.` : "There is nothing to undo.", "info", run.transcript);
  }

  const plans = planActions(runner);
  function onOpenPlan(action: (planId: string) => void): void {
    const plan = entriesOf(transcript.entries.get(), "plan").findLast(({ status }) => status === "open");
    if (runner.running.get()) say("Wait for this run to end, or stop it.", "error");
    else if (plan) action(plan.id);
    else say("This conversation has no open plan. Ask for one in Plan mode first.", "error");
  }

  const handlers: Record<CommandName, (draft: Draft, argument: string) => void> = {
    plan: (draft, task) => (task ? start(draft) : mode.set("plan")),
    work(draft, text) {
      mode.set("work");
      if (text) send({ ...draft, text });
    },
    "review-plan": () => onOpenPlan(plans.reviewPlan),
    promote: (draft, text) => onOpenPlan((id) => plans.promotePlan(id, { ...draft, text })),
    audit: (draft, task) => task && sendAgent(draft, "audit", task),
    init: start,
    undo: start,
    cost: () => say(costReport(transcript.entries.get())),
    clear: () => conversations.startNew().catch((error) => say(messageOf(error), "error")),
    help: () =>
      say(
        listCommands(agents)
          .map(({ name, argument, description }) => `- \`/${name}${argument ? ` <${argument}>` : ""}\` ${description}`)
          .join("\n"),
      ),
  };

  function send(draft: Draft): "findings" | undefined {
    const command = parseCommand(draft.text);
    const question = entriesOf(transcript.entries.get(), "question").findLast(({ status }) => status === "waiting");
    if (!command && question && runner.here.get() && draft.text.trim() && !draft.attachments?.length)
      questions.answer(question.id, draft.text);
    else if (!command && (draft.text.trim() || draft.attachments?.length)) start(draft);
    if (!command) return undefined;
    if (isCommandName(command.name)) handlers[command.name](draft, command.argument);
    else sendAgent(draft, command.name, command.argument);
    return command.name === "audit" && !command.argument ? "findings" : undefined;
  }

  return {
    entries: transcript.entries,
    activity: transcript.activity,
    running: runner.running,
    elsewhere: runner.elsewhere,
    draft: inbox.draft,
    queued: inbox.queue,
    mode,
    approveAll: gate.approvals.approveAll,
    permits,
    send,
    editDraft: (change) => inbox.draft.set({ ...inbox.draft.get(), ...change }),
    unqueue: inbox.remove,
    dismissChecklist() {
      const latest = entriesOf(transcript.entries.get(), "checklist").at(-1);
      if (latest) transcript.update(latest, { dismissed: true });
    },
    stop: runner.stop,
    resume: runner.resume,
    verify: runner.verify,
    idle: runner.idle,
    commands: () => listCommands(agents),
    setMode: mode.set,
    setApproveAll: (on) => gate.approvals.setApproveAll(on),
    setUnattended() {
      gate.approvals.isUnattended = true;
    },
    decide: (cardId, decision) => gate.approvals.decide(cardId, decision),
    answer: (questionId, answer) => questions.answer(questionId, answer),
    ...plans,
  };
}
