// `npm run demo`: the workbench, with a scripted model as its included one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startModelServer } from "../support/model-server.ts";
import { script } from "../support/script.ts";
import { DEMO } from "./speakers.ts";

const model = await startModelServer(script(DEMO));
const env = { ...process.env, CROSSFOOT_MODEL: "scripted-demo", OPENAI_BASE_URL: model.baseUrl, OPENAI_API_KEY: "" };
// A port of its own gives the demo empty storage, apart from the user's settings and conversations.
const command = ["dist/cli/crossfoot.js", "serve", "--port", "0", "--open"];
const server = spawn(process.execPath, command, { env, stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill(signal));
console.log("Send any message in the pane. The model is scripted, so it needs no key.");
[process.exitCode] = await once(server, "exit");
await model.close();
