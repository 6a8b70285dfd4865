import { messageOf } from "../base/wording.ts";
import { isPortBusy, type RunningServer, startServer } from "./server/server.ts";
import { builtSite } from "./server/site.ts";

const DEFAULT_PORT = 3400;
const PORTS_TO_TRY = 20;

/** Serves the add-in and the workbench until interrupted. Gives the exit status. */
export async function serve({ port, open }: { port?: number; open?: boolean }): Promise<number> {
  let server: RunningServer;
  try {
    server = await listen(builtSite(), port ?? DEFAULT_PORT, port === undefined ? PORTS_TO_TRY : 1);
  } catch (error) {
    console.error(messageOf(error));
    return 2;
  }
  const interrupted = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  console.log(`Crossfoot is at ${server.launchUrl} (Ctrl+C stops it)`);
  if (server.includedModel) console.log(`Included model: ${server.includedModel}`);
  if (open) await openBrowser(server);
  await interrupted;
  await server.close();
  return 0;
}

async function listen(siteFolder: string, first: number, count: number): Promise<RunningServer> {
  if (!Number.isInteger(first) || first < 0 || first > 65_535)
    throw new Error("--port takes a whole number from 0 to 65535.");
  for (let port = first; port < first + count; port++) {
    try {
      const server = await startServer({ port, siteFolder });
      if (port !== first) {
        console.error(
          `Port ${first} is in use, so this is ${port}. A browser keeps settings and conversations per port.`,
        );
      }
      return server;
    } catch (error) {
      if (!isPortBusy(error)) throw error;
    }
  }
  throw new Error(`Port ${first} is in use. Stop the program that has it, or choose another with --port.`);
}

async function openBrowser(server: RunningServer): Promise<void> {
  const failed = () => console.error(`No browser could be opened. Go to ${server.launchUrl} yourself.`);
  try {
    const { default: open } = await import("open");
    (await open(server.ticketUrl())).on("error", failed);
  } catch {
    failed();
  }
}
