import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { delay } from "es-toolkit";

/** Room for our first request even at a token to two characters. */
export const CONTEXT = 24_576;
const START_SECONDS = 180;

/** Ollama offers tools only to a model whose template mentions them. */
const TEMPLATE = `{{ range .Tools }}{{ . }}{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ range .ToolCalls }}<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
`;

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Runs a server until `signal` aborts, and returns its first good answer at `url`. */
async function serve(command, words, env, url, signal) {
  const server = spawn(command, words, { env, signal, stdio: ["ignore", "ignore", "pipe"] });
  let [log, ending] = ["", ""];
  server.stderr.on("data", (text) => {
    log = (log + text).slice(-1000);
  });
  server.on("error", ({ message }) => {
    ending = `${message}. Put ${command} on the PATH.`;
  });
  for (let second = 0; second < START_SECONDS && !ending && server.exitCode === null; second++) {
    const response = await fetch(url).catch(() => undefined);
    if (response?.ok) return response.json();
    await delay(1000);
  }
  throw new Error(`${command} did not start: ${ending || log}`);
}

/** Each takes a GGUF file and a scratch folder, and gives the server's version and origin. */
export const SERVERS = {
  async "llama.cpp"(file, folder, signal) {
    const port = await freePort();
    const origin = `http://127.0.0.1:${port}`;
    const words = ["--model", file, "--alias", "checked", "--host", "127.0.0.1", "--port", port, "--ctx-size", CONTEXT];
    const env = { PATH: process.env.PATH, HOME: folder };
    const props = await serve("llama-server", words.map(String), env, `${origin}/props`, signal);
    return { version: props.build_info, origin };
  },

  async Ollama(file, folder, signal) {
    const origin = `http://127.0.0.1:${await freePort()}`;
    const env = {
      PATH: process.env.PATH,
      HOME: folder,
      OLLAMA_MODELS: folder,
      OLLAMA_HOST: origin,
      OLLAMA_NO_CLOUD: "1",
    };
    const { version } = await serve("ollama", ["serve"], env, `${origin}/api/version`, signal);
    const modelfile = join(folder, "Modelfile");
    writeFileSync(modelfile, `FROM "${file}"\nTEMPLATE """${TEMPLATE}"""\n`);
    await promisify(execFile)("ollama", ["create", "checked", "-f", modelfile], { env, signal });
    return { version, origin };
  },
};
