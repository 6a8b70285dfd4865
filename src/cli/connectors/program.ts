import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { causesOf, LARGEST_REPLY, LinkError } from "../../assistant/connectors/failures.ts";
import { type Link, openLink } from "../../assistant/connectors/link.ts";
import type { Program } from "../../assistant/connectors/server.ts";
import { messageOf } from "../../base/wording.ts";

/** Whole lines, so that no key in them is cut to a part that would not be recognised. */
const LAST_LINES = 3;
const LONGEST_LOG = 100_000;

/** With no shell. Of our environment it gets only what the SDK deems safe, such as PATH, and so not the model's key. */
export async function startProgram(program: Program, signal: AbortSignal): Promise<Link> {
  const { command, args, env, cwd } = program;
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: "pipe", maxBufferSize: LARGEST_REPLY });
  let log = "";
  transport.stderr?.on("data", (chunk) => {
    log = (log + chunk).slice(-LONGEST_LOG);
  });
  try {
    return await openLink(transport, program, signal);
  } catch (error) {
    signal.throwIfAborted();
    if (causesOf(error).some(({ message }) => message.includes("ENOENT")))
      throw new LinkError(`could not be started: ${command}${cwd ? " or its folder" : ""} was not found.`);
    const lines = log.split("\n").filter((line) => line.trim());
    // A runtime prints its stack after the error.
    const errors = lines.filter((line) => /error\b.*:/i.test(line));
    const last = (errors.length > 0 ? errors : lines).slice(-LAST_LINES).join(" ");
    throw new LinkError(`${messageOf(error)}${last && ` It printed: ${last}`}`);
  }
}
