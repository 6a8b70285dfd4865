import { entriesOf } from "../../src/agent/entries.ts";
import { createAssistant } from "../../src/assistant/create.ts";
import { memoryStorage } from "../../src/assistant/storage/storage.ts";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { compare } from "../../src/compare/compare.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { connect } from "../../src/model/connect.ts";
import { startModelServer } from "./model-server.ts";
import { script, speakerOf, textOf } from "./script.ts";
import { cellOf, snapshotOf, valueIn } from "./workbooks.ts";

export const smallModel = () =>
  snapshotOf({
    Model: {
      A1: ["Line", "Year 1", "Year 2"],
      A2: ["Revenue", 100, 120],
      A3: ["Costs", 60, 70],
      A4: ["Profit", "=B2-B3", "=C2-C3"],
    },
  });

/** Resolves with the store's state, or what `pick` makes of it, once that is truthy. */
export function until(store, pick) {
  return new Promise((resolve) => {
    const check = () => {
      const found = pick(store.get());
      if (!found) return;
      unsubscribe();
      resolve(found);
    };
    const unsubscribe = store.listen(check);
    check();
  });
}

/** An assistant on a workbook, with a scripted model over real HTTP. The caller closes it. */
export async function startHarness(speakers = {}, options = {}) {
  const {
    snapshot = smallModel(),
    storage = memoryStorage(),
    approveAll = true,
    attended = false,
    settings,
    server: serverOptions,
    ...rest
  } = options;
  const server = await startModelServer(typeof speakers === "function" ? speakers : script(speakers), serverOptions);
  const workbook = options.workbook ?? (await localWorkbook(snapshot));
  const hurried = (choice) => connect(choice, { idleMs: 20_000, backoffMs: 1, retries: 1 });
  const assistant = await createAssistant({
    examiner: createExaminer(),
    compare: async (old, now, request, work) => compare(old, now, request, work),
    connect: hurried,
    ...rest,
    workbook,
    storage,
  });
  const { chat, setup } = assistant;
  await setup.save({ ...setup.settings.get(), model: server.choice, ...settings });
  chat.setApproveAll(approveAll);
  if (approveAll && !attended) chat.setUnattended();
  const entries = (kind) => entriesOf(chat.entries.get(), kind);
  const requestsOf = (speaker) => server.requests.filter((request) => speakerOf(request) === speaker);
  return {
    assistant,
    chat,
    workbook,
    server,
    storage,
    entries,
    requestsOf,
    /** All the text of a speaker's latest request. */
    heardBy: (speaker) => requestsOf(speaker).at(-1).messages.map(textOf).join("\n"),
    verdict: () => entries("summary").at(-1)?.verdict,
    value: async (address) => valueIn(await workbook.read(), address),
    cell: async (address) => cellOf(await workbook.read(), address),
    waitingCard: () => until(chat.entries, (all) => entriesOf(all, "card").find(({ status }) => status === "waiting")),
    async ask(text) {
      chat.send({ text });
      await chat.idle();
    },
    /** One call with no model, as `crossfoot tool` makes it. */
    tool: (name, input = {}) => assistant.callTool({ name, arguments: JSON.stringify(input) }),
    async close() {
      await assistant.close();
      await server.close();
    },
  };
}
