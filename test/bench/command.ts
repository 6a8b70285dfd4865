import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const COMMAND = fileURLToPath(new URL("../../dist/cli/crossfoot.js", import.meta.url));
/** Has the command report its own CPU time and its peak memory. */
const REPORT_USAGE = `data:text/javascript,process.on("exit",()=>{const u=process.resourceUsage();console.error("USAGE",u.userCPUTime+u.systemCPUTime,u.maxRSS)})`;

/** Runs the built command line. */
export async function command(words: string[], flags: string[] = []) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [
    ...flags,
    "--import",
    REPORT_USAGE,
    COMMAND,
    ...words,
  ]).catch((error) => error);
  const [, microseconds, kilobytes] = /USAGE (\d+) (\d+)/.exec(stderr) ?? [];
  return { output: stdout + stderr, seconds: Number(microseconds) / 1e6, megabytes: Number(kilobytes) / 1024 };
}
