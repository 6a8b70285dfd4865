import { homedir } from "node:os";
import { messageOf } from "../base/wording.ts";
import { manifestFor } from "./manifest.ts";
import { addInToken } from "./server/launch.ts";
import { isPortBusy, type RunningServer, startServer } from "./server/server.ts";
import { builtSite } from "./server/site.ts";
import { sideload, unload } from "./sideload.ts";

async function localCertificate() {
  console.error("Excel needs HTTPS. The first time, your system asks whether to trust a certificate for localhost.");
  try {
    const { getHttpsServerOptions } = await import("office-addin-dev-certs");
    return await getHttpsServerOptions();
  } catch (error) {
    throw new Error(
      `No trusted certificate could be made (${messageOf(error)}). Run \`npx office-addin-dev-certs install\`, then try again.`,
    );
  }
}

/** Serves the add-in over HTTPS until interrupted, and sideloads it or says how to. Gives the exit status. */
export async function excel({ port = 3000, remove }: { port?: number; remove?: boolean }): Promise<number> {
  let server: RunningServer | undefined;
  try {
    if (remove) {
      console.log(await unload(process.platform, homedir()));
      return 0;
    }
    if (!Number.isInteger(port) || port < 0 || port > 65_535) throw new Error("--port takes a number up to 65535.");
    const siteFolder = builtSite();
    server = await startServer({ port, siteFolder, tls: await localCertificate(), token: await addInToken(homedir()) });
    const steps = await sideload(manifestFor(server.url, server.token), process.platform, homedir());
    const interrupted = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
    console.log(`The add-in is at ${server.url}/ for as long as this runs (Ctrl+C stops it).\n\n${steps}`);
    await interrupted;
    return 0;
  } catch (error) {
    const busy = `Port ${port} is in use. Stop the program that has it, or choose another with --port.`;
    console.error(isPortBusy(error) ? busy : messageOf(error));
    return 2;
  } finally {
    await server?.close();
  }
}
