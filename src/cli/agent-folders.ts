import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { AgentFile } from "../assistant/library/agent-file.ts";
import { messageOf } from "../base/errors.ts";
import { report } from "./terminal.ts";

async function readFolder(folder: string): Promise<AgentFile[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => /\.md$/i.test(name)).sort();
  const files = names.map((name) =>
    readFile(join(folder, name), "utf8").then(
      (text) => [{ name, text }],
      (error) => {
        report(`Warning: ${name} was skipped: ${messageOf(error)}`, "yellow");
        return [];
      },
    ),
  );
  return (await Promise.all(files)).flat();
}

/** The current folder's agents, then the home folder's. Those of other tools are written for code, so they are never read. */
export async function readAgentFolders(): Promise<AgentFile[]> {
  const folders = new Set([process.cwd(), homedir()].map((root) => resolve(root, ".crossfoot", "agents")));
  return (await Promise.all([...folders].map(readFolder))).flat();
}
