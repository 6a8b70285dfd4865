import { Console } from "node:console";
import { finished } from "node:stream/promises";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { noop } from "es-toolkit";
import playbook from "../../../playbooks/mcp.md?raw";
import type { ApprovePolicy } from "../approver.ts";
import { type LockOptions, lockAsAsked } from "../locking.ts";
import { openAssistantOn, readAttachments, stoppingOnSignals } from "../open-assistant.ts";
import { hasTerminal, report } from "../terminal.ts";
import { Calls } from "./calls.ts";
import { serverFor } from "./protocol.ts";
import { Saving } from "./saving.ts";

export interface McpOptions extends LockOptions {
  readonly approve: ApprovePolicy;
  readonly attach?: readonly string[];
  readonly out?: string;
}

/** Serves the workbook's tools over standard input and output, until the client goes. */
export async function mcp(file: string, options: McpOptions): Promise<number> {
  const { approve, attach, out } = options;
  // A line that a library logged would break the protocol.
  globalThis.console = new Console(process.stderr);
  const saving = await Saving.check(file, out);
  const attachments = await readAttachments(attach);
  const { assistant, workbook } = await openAssistantOn(file);
  const hasChanged = await lockAsAsked(assistant, options);
  const guest = await assistant.admit(attachments);
  await assistant.skills.load();
  const calls = new Calls(assistant.chat, approve, async (call) =>
    saving.after(await guest.call(call), workbook, await hasChanged()),
  );
  // Clients put these in the system prompt, so they hold nothing from inside a file.
  const attached = attachments.map(({ name }) => `Attached, for read_attachment: ${JSON.stringify(name)}.`);
  const instructions = [playbook.trim(), ...attached].join("\n\n");
  const served = { instructions, tools: guest.tools, skills: assistant.skills.list.get(), calls };

  if (hasTerminal()) report("Waiting for an MCP client on standard input. Ctrl+C stops.");
  const server = serveStdio(() => serverFor(served), { onerror: ({ message }) => report(message, "red") });
  const left = new AbortController();
  return stoppingOnSignals(
    () => left.abort(),
    async () => {
      await finished(process.stdin, { signal: left.signal, writable: false }).catch(noop);
      await calls.close();
      await server.close();
      await assistant.close();
      return 0;
    },
  );
}
