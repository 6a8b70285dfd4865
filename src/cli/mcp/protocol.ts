import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Tool as ListedTool,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { version } from "../../../package.json";
import { specOf } from "../../agent/arguments.ts";
import type { CardEntry } from "../../agent/entries.ts";
import type { Outcome, Skill, Tool } from "../../agent/tool.ts";
import { portableSchema } from "../../model/schema.ts";
import { describeCard } from "../describe-entry.ts";
import { plain } from "../terminal.ts";
import type { Attempt, Calls } from "./calls.ts";
import { getPrompt, listPrompts } from "./prompts.ts";

export interface Served {
  readonly instructions: string;
  readonly tools: readonly Tool[];
  readonly skills: readonly Skill[];
  readonly calls: Calls;
}

const QUESTION = "approval";

function listed(tool: Tool): ListedTool {
  const { name, description, parameters } = specOf(tool);
  const writes = tool.kind === "propose" || (tool.kind === "control" && tool.writes === true);
  return {
    name,
    description,
    // The client hands it on to a provider of its own choosing.
    inputSchema: { ...portableSchema(parameters), type: "object" },
    annotations: { readOnlyHint: !writes, destructiveHint: writes, openWorldHint: false },
  };
}

const resultOf = ({ status, text, pictures = [] }: Outcome): CallToolResult => ({
  content: [
    { type: "text", text },
    ...pictures.map(({ png }) => ({ type: "image" as const, data: png, mimeType: "image/png" })),
  ],
  isError: status !== "done",
});

const questionOf = (card: CardEntry): InputRequiredResult =>
  inputRequired({
    // Only a key to what the server remembers, so a client can forge nothing with it.
    requestState: card.id,
    inputRequests: {
      [QUESTION]: inputRequired.elicit({
        message: plain(describeCard(card)),
        // Some clients accept a form with no field by themselves.
        requestedSchema: {
          type: "object",
          properties: { approve: { type: "boolean", title: "Apply this change", default: true } },
        },
      }),
    },
  });

function answerIn({ mcpReq }: ServerContext): Attempt["answer"] {
  const [cardId, response] = [mcpReq.requestState<string>(), inputResponse(mcpReq.inputResponses, QUESTION)];
  if (cardId === undefined || response.kind !== "elicit") return undefined;
  const isApproved = response.action === "accept" && (response.content?.approve ?? true) === true;
  return { cardId, decision: { kind: isApproved ? "approve" : "deny" } };
}

/** The stateless protocol states capabilities with each request, and the older ones once. */
function canAsk(server: Server, { mcpReq }: ServerContext): boolean {
  const envelope: { [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities } = mcpReq.envelope ?? {};
  const { elicitation } = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities() ?? {};
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** The SDK's plain server, since our tools check their own arguments, in words that a model can act on. */
export function serverFor({ instructions, tools, skills, calls }: Served): Server {
  const server = new Server({ name: "crossfoot", version }, { capabilities: { tools: {}, prompts: {} }, instructions });
  server.setRequestHandler("tools/list", () => ({ tools: tools.map(listed) }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const step = await calls.take({
      call: { name: params.name, arguments: JSON.stringify(params.arguments ?? {}) },
      canAsk: canAsk(server, context),
      answer: answerIn(context),
      signal: context.mcpReq.signal,
    });
    return "card" in step ? questionOf(step.card) : resultOf(step.outcome);
  });
  server.setRequestHandler("prompts/list", () => ({ prompts: listPrompts(skills) }));
  server.setRequestHandler("prompts/get", ({ params }) => getPrompt(skills, params.name, params.arguments?.task));
  return server;
}
