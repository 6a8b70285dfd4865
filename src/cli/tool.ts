import { chunk } from "es-toolkit";
import { type ApprovePolicy, answerCards } from "./approver.ts";
import { addConnectors, type ConnectorOptions } from "./connectors/add-connectors.ts";
import { Destination } from "./destination.ts";
import { type LockOptions, lockAsAsked } from "./locking.ts";
import { chosenModels, openAssistantOn, readAttachments, stoppingOnSignals } from "./open-assistant.ts";
import { print, report, UsageError } from "./terminal.ts";

/** Runs the calls as one message of a model's, and prints what a model would receive. */
export async function tool(
  file: string,
  words: readonly string[],
  options: LockOptions & ConnectorOptions & { approve: ApprovePolicy; attach?: readonly string[]; out?: string },
): Promise<number> {
  const { approve, attach, out } = options;
  if (words.length % 2 !== 0)
    throw new UsageError(`Each tool name needs its JSON arguments after it, as in: ${words.at(-1)} '{}'`);
  const destination = await Destination.check(file, out);
  const attachments = await readAttachments(attach);
  const { assistant, workbook } = await openAssistantOn(file);
  const hasChanged = await lockAsAsked(assistant, options);
  const { chat, setup } = assistant;
  await setup.save({ ...setup.settings.get(), ...chosenModels({}) });
  answerCards(chat, approve);
  let status = 0;
  const left = new AbortController();
  function stop(): void {
    left.abort();
    chat.stop();
  }
  return stoppingOnSignals(stop, async () => {
    await addConnectors(assistant, options, left.signal);
    for (const [name = "", json = ""] of chunk(words, 2)) {
      if (left.signal.aborted) {
        report(`Stopped before ${name}.`, "yellow");
        status = 1;
        break;
      }
      const outcome = await assistant.callTool({ name, arguments: json }, attachments.splice(0), status !== 0);
      print(outcome.text);
      for (const { png } of outcome.pictures ?? [])
        print(process.stdout.isTTY ? "(A PNG follows when the output is piped.)" : `data:image/png;base64,${png}`);
      if (outcome.status !== "done") status = 1;
    }
    await assistant.close();
    const isChanged = workbook.hasUnsavedChanges && (await hasChanged());
    if (!out) {
      if (isChanged) report("The changes were not saved, since there is no --out FILE.", "yellow");
      return status;
    }
    const { failed } = await destination.save(() => workbook.save(), { isDoubtful: isChanged && status !== 0 });
    return failed ? 1 : status;
  });
}
