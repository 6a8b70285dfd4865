import { chunk } from "es-toolkit";
import { type ApprovePolicy, answerCards } from "./approver.ts";
import { chosenModels, openAssistantOn, readAttachments, saveChanges } from "./open-assistant.ts";
import { print, UsageError } from "./terminal.ts";
import { requireSavable } from "./workbook-file.ts";

/** Runs every call, whatever became of the one before, and prints what a model would receive. */
export async function tool(
  file: string,
  words: readonly string[],
  { approve, attach, out }: { approve: ApprovePolicy; attach?: readonly string[]; out?: string },
): Promise<number> {
  if (words.length % 2 !== 0)
    throw new UsageError(`Each tool name needs its JSON arguments after it, as in: ${words.at(-1)} '{}'`);
  if (out) await requireSavable(out, file);
  const attachments = await readAttachments(attach);
  const { assistant, workbook } = await openAssistantOn(file);
  const { chat, setup } = assistant;
  await setup.save({ ...setup.settings.get(), ...chosenModels({}) });
  answerCards(chat, approve);
  let status = 0;
  for (const [name = "", json = ""] of chunk(words, 2)) {
    const outcome = await assistant.callTool({ name, arguments: json }, attachments.splice(0));
    print(outcome.text);
    for (const { png } of outcome.pictures ?? [])
      print(process.stdout.isTTY ? "(A PNG follows when the output is piped.)" : `data:image/png;base64,${png}`);
    if (outcome.status !== "done") status = 1;
  }
  await assistant.close();
  await saveChanges(workbook, out);
  return status;
}
