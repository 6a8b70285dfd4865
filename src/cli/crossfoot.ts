#!/usr/bin/env node
import { Command, CommanderError, Option } from "commander";
import { description, version } from "../../package.json";
import { messageOf } from "../base/wording.ts";
import { EFFORTS, PROVIDER_IDS } from "../model/choice.ts";
import { numberFrom, priceFrom, tokensFrom } from "./numbers.ts";
import { report, UsageError } from "./terminal.ts";

const port = () => new Option("--port <number>", "the port to listen on").argParser(numberFrom(0, 65_535, true));
const approve = (withNobody = "with no terminal,") =>
  new Option("--approve <policy>", `who approves changes; ${withNobody} whatever must ask is denied`)
    .choices(["ask", "all", "none"])
    .default("ask");
const repeated = (flags: string, about: string) =>
  new Option(flags, `${about}; may be repeated`).argParser((one, all: string[] = []) => [...all, one]);
const attach = () => repeated("--attach <file>", "an image, PDF, CSV, TSV or .xlsx to go with the request");
const lock = () => repeated("--lock <range>", "lock a range or sheet against the agent");
const lockValues = () => repeated("--lock-values <range>", "lock it, and what it calculates to as well");
const out = () =>
  new Option("--out <file>", "where to save the workbook; the input is never changed unless this names it");

const mcpConfig = () => new Option("--mcp-config <file>", "an .mcp.json, whose servers become connectors");
const allowTool = () => repeated("--allow-tool <name>", "let mcp__SERVER__TOOL be called without asking");

const withCaps = (command: Command): Command =>
  command
    .option("--spending-cap <dollars>", "stop once the run has cost this much", numberFrom(0.0001, 1e6, false))
    .option("--token-cap <tokens>", "stop once the run has sent and received this many", tokensFrom);

const withModelOptions = (command: Command): Command =>
  command
    .option("--base-url <url>", "the model's endpoint (default: OPENAI_BASE_URL); the key is OPENAI_API_KEY")
    .addOption(
      new Option("--provider <id>", "whose API it speaks, if its address does not say")
        .choices(PROVIDER_IDS)
        .env("CROSSFOOT_PROVIDER"),
    )
    .option("--model <id>", "the model (default: CROSSFOOT_MODEL)")
    .option("--subagent-model <id>", "the model for sub-agents and the Reviewer (default: inherit)")
    .addOption(new Option("--effort <level>", "reasoning effort").choices(EFFORTS))
    .option(
      "--context <tokens>",
      "the size of the context (default: as the endpoint says)",
      numberFrom(1024, 1e8, true),
    )
    .option("--price <in,out[,cached]>", "the model's price, in US dollars per million tokens", priceFrom)
    .option("--subagent-price <in,out[,cached]>", "the same for --subagent-model", priceFrom);

const exitWith = (status: number): void => {
  process.exitCode = status;
};

const program = new Command("crossfoot")
  .description(description)
  .version(version)
  .exitOverride()
  .showHelpAfterError("(add --help for usage)");

// Each command loads only its own code, so that none pays for the others' start-up.
program
  .command("serve")
  .description("serve the add-in and the workbench")
  .addOption(port())
  .option("--open", "open the workbench in a browser")
  .action(async (options) => exitWith(await (await import("./serve.ts")).serve(options)));

program
  .command("excel")
  .description("serve the add-in over HTTPS, and load it into Excel")
  .addOption(port())
  .option("--remove", "take the add-in out of Excel again")
  .action(async (options) => exitWith(await (await import("./excel.ts")).excel(options)));

program
  .command("manifest <address>")
  .description("write the manifest for a copy of the site at your own HTTPS address")
  .option("--out <file>", "where to write it")
  .action(async (address, options) => exitWith(await (await import("./manifest.ts")).manifest(address, options)));

withModelOptions(
  withCaps(
    program
      .command("run [file] [prompt]")
      .usage("[options] [file] <prompt>")
      .description("have the agent work on a workbook, or with no file on a blank one, and verify its work"),
  ),
)
  .option("--plan", "read-only: the agent answers or submits a plan")
  .addOption(approve())
  .addOption(attach())
  .addOption(lock())
  .addOption(lockValues())
  .addOption(out())
  .addOption(mcpConfig())
  .addOption(allowTool())
  .option("--conversation <file>", "keep the conversation here, and carry on with the one that is there")
  .option("--max-turns <number>", "stop after this many turns of the main agent", numberFrom(1, 1000, true))
  .option("--json", "print one event a line")
  .action(async (first, second, options) => {
    const [file, prompt] = second === undefined ? [undefined, first ?? ""] : [first, second];
    exitWith(await (await import("./run.ts")).run(file, prompt, options));
  });

program
  .command("tool <file> <calls...>")
  .usage("[options] <file> <name> <json> [<name> <json> ...]")
  .description("run tool calls with no model, and print what a model would receive")
  .addOption(approve())
  .addOption(attach())
  .addOption(lock())
  .addOption(lockValues())
  .addOption(out())
  .addOption(mcpConfig())
  .addOption(allowTool())
  .action(async (file, calls, options) => exitWith(await (await import("./tool.ts")).tool(file, calls, options)));

program
  .command("mcp <file>")
  .description("serve a workbook's tools to an MCP client, over standard input and output")
  .addOption(approve("the client asks its user, and if it cannot,"))
  .addOption(lock())
  .addOption(lockValues())
  .addOption(attach())
  .addOption(out())
  .action(async (file, options) => exitWith(await (await import("./mcp/mcp.ts")).mcp(file, options)));

program
  .command("locks <file>")
  .description("list, add or lift the locks that keep the agent from changing cells")
  .addOption(lock())
  .addOption(lockValues())
  .addOption(repeated("--unlock <range>", "lift the lock on a range or sheet"))
  .option("--unlock-all", "lift every lock")
  .addOption(out())
  .option("--json", "print one line of JSON")
  .action(async (file, options) => exitWith(await (await import("./locks.ts")).locks(file, options)));

program
  .command("audit <files...>")
  .description("find faults in workbooks, with no model")
  .option("--json", "print one line of JSON a file")
  .action(async (files, options) => exitWith(await (await import("./audit.ts")).auditFiles(files, options)));

withModelOptions(
  withCaps(
    program
      .command("review <file>")
      .description("have models read a workbook for faults, and prove and price each fix"),
  ),
)
  .option("--json", "print one line of JSON")
  .option("--report <file>", "also write the review as one HTML page")
  .action(async (file, options) => exitWith(await (await import("./review.ts")).reviewFile(file, options)));

program
  .command("compare <old> <new>")
  .description("say what changed between two versions of a workbook, and why its outputs moved")
  .addOption(repeated("--output <cell>", "an output to explain, by its address or name in the new version"))
  .addOption(repeated("--key <column>", "the column that identifies a list's records, as in Sales!A:A"))
  .option("--json", "print one line of JSON")
  .option("--report <file>", "also write the comparison as one HTML page")
  .action(async (old, now, options) => exitWith(await (await import("./compare.ts")).compareFiles(old, now, options)));

program
  .command("recalc <file>")
  .description("calculate every formula afresh, ignoring saved results")
  .addOption(out().makeOptionMandatory())
  .action(async (file, options) => exitWith(await (await import("./recalc.ts")).recalc(file, options)));

withModelOptions(program.command("eval <folder>").description("score a model on SpreadsheetBench tasks"))
  .addOption(
    new Option("--verification <state>", "whether each task's work is verified").choices(["on", "off"]).default("on"),
  )
  .option("--results <file>", "one line a task; tasks that it already has are skipped", "crossfoot-eval.jsonl")
  .option("--only <ids>", "task ids, with commas between", (ids) => ids.split(","))
  .action(async (folder, options) => exitWith(await (await import("./eval.ts")).evaluate(folder, options)));

// A reader such as `head` may close the pipe early, and --out must still be written.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) return exitWith(error.exitCode === 0 ? 0 : 2);
  report(messageOf(error), "red");
  exitWith(error instanceof UsageError ? 2 : 1);
});
