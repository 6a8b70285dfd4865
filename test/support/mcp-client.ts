import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";

export const ERAS = { stateless: { pin: "2026-07-28" }, older: "legacy" };

/** The SDK's own client, on `crossfoot mcp`. With `answer`, it has elicitation. */
export async function mcpClient(cli, words, { era = "older", answer } = {}) {
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: answer ? { elicitation: {} } : {}, versionNegotiation: { mode: ERAS[era] } },
  );
  const [questions, errors] = [[], []];
  client.onerror = (error) => errors.push(error);
  if (answer)
    client.setRequestHandler("elicitation/create", ({ params }) => {
      questions.push(params.message);
      return answer(params.message);
    });
  const transport = new StdioClientTransport({ ...cli.command("mcp", ...words), stderr: "ignore" });
  onTestFinished(() => client.close());
  await client.connect(transport);
  return {
    client,
    questions,
    errors,
    pid: transport.pid,
    async call(name, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      return { isError, text: content[0].text, images: content.slice(1) };
    },
  };
}
