import { compact, isEqual, noop } from "es-toolkit";
import { atom } from "nanostores";
import { z } from "zod";
import type { Outcome } from "../../agent/tool.ts";
import { newId } from "../../agent/transcript.ts";
import { oneLine } from "../../analysis/reading/notation.ts";
import type { JsonObject } from "../../base/json.ts";
import { firstCharacters, messageOf } from "../../base/wording.ts";
import { withoutKey } from "../../model/secrets.ts";
import type { Records } from "../storage/records.ts";
import { outlined } from "../storage/schemas.ts";
import { LinkError, NeedsSignIn, Unreachable } from "./failures.ts";
import type { Link } from "./link.ts";
import { type ConnectorTool, connectorToolSchema, relisted } from "./listing.ts";
import type { Account, Reach, SignInWindow } from "./reach.ts";
import { addressOf, parseServer, programSchema, type Server, secretsOf, webServerSchema } from "./server.ts";

const KEY = "connectors";
const LONGEST_ERROR = 600;

const connectorSchema = z.object({
  id: z.string(),
  name: z.string(),
  server: z.union([webServerSchema, programSchema]),
  /** As last listed. The model is offered these, so a run starts without a word to any server. */
  tools: z.array(connectorToolSchema),
  account: outlined<Account>(z.object({ redirectUrl: z.string() })).optional(),
});
const listSchema = z.array(connectorSchema);

export type Connector = z.infer<typeof connectorSchema>;

const placeOf = (server: Server) => ("url" in server ? addressOf(server) : [server.command, server.args]);

/** The MCP servers that the user has added. They are kept in the profile, where no workbook or model can write. */
export class Connectors {
  readonly list = atom<readonly Connector[]>([]);
  private readonly links = new Map<string, { readonly server: Server; readonly link: Link }>();
  /** With those that have since been renewed. */
  private readonly secrets = new Set<string>();

  private constructor(
    private readonly records: Records,
    private readonly reach: Reach,
  ) {}

  static async open(records: Records, reach: Reach): Promise<Connectors> {
    const connectors = new Connectors(records, reach);
    const load = () => connectors.store((same) => same);
    records.listen((keys) => keys.includes(KEY) && load());
    await load();
    return connectors;
  }

  /** Adds a server, or changes the one with this id. One that moves elsewhere loses its sign-in and its tools. */
  async save(givenName: string, given: object, id: string = newId()): Promise<string> {
    const [name, server] = [givenName.trim(), parseServer(given)];
    if (!/^[^\p{C}]{1,64}$/u.test(name)) throw new Error("Give it a name of at most 64 characters.");
    if (this.list.get().some((other) => other.id !== id && other.name.toLowerCase() === name.toLowerCase()))
      throw new Error(`There is a connector named ${name} already. Choose another name.`);
    await this.store((all) => {
      const before = all.find((other) => other.id === id);
      const kept = before && isEqual(placeOf(before.server), placeOf(server)) ? before : { tools: [] };
      const saved = { ...kept, id, name, server };
      return before ? all.map((other) => (other === before ? saved : other)) : [...all, saved];
    });
    return id;
  }

  remove(id: string): Promise<void> {
    return this.store((all) => all.filter((other) => other.id !== id));
  }

  setOn(id: string, toolIds: readonly string[], isOn: boolean): Promise<void> {
    const set = (tool: ConnectorTool): ConnectorTool =>
      toolIds.includes(tool.id) && tool.state !== "unusable" ? { ...tool, state: isOn ? "on" : "off" } : tool;
    return this.change(id, ({ tools }) => ({ tools: tools.map(set) }));
  }

  /** Reads its list of tools afresh. */
  async refresh(id: string, signal: AbortSignal): Promise<void> {
    await this.naming(id, signal, () => this.relist(id, signal));
  }

  async signIn(id: string, window: SignInWindow, signal: AbortSignal): Promise<void> {
    await this.naming(id, signal, async () => {
      const { server } = this.get(id);
      if (!("url" in server)) throw new LinkError("is a program, and has no sign-in.");
      const account = await (await import("./web.ts")).signIn(server, this.reach, window, signal);
      await this.setAccount(id, server, account);
      await this.disconnect(id);
    }).finally(() => window.close());
    await this.refresh(id, signal);
  }

  async signOut(id: string): Promise<void> {
    await this.disconnect(id);
    await this.change(id, () => ({ account: undefined }));
  }

  /** For a call that the user has approved. Undefined, with nothing sent, if the tool is no longer as they saw it. */
  call(id: string, toolId: string, input: JsonObject, signal: AbortSignal): Promise<Outcome | undefined> {
    return this.naming(id, signal, async () => {
      const link = await this.relist(id, signal);
      const { name: server, tools } = this.get(id);
      const tool = tools.find((other) => other.id === toolId && other.state !== "off");
      if (!tool) return undefined;
      if (tool.state === "changed") await this.setOn(id, [toolId], true);
      const result = this.withoutSecrets(await link.call(tool.name, input, signal));
      const { outcomeOf } = await import("./result.ts");
      return outcomeOf(result, { server, tool: oneLine(tool.name) }, (text) => this.withoutSecrets(text));
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.links.keys()].map((id) => this.disconnect(id)));
  }

  private get(id: string): Connector {
    const connector = this.list.get().find((other) => other.id === id);
    if (!connector) throw new LinkError("has been removed.");
    return connector;
  }

  private async store(change: (all: Connector[]) => Connector[]): Promise<void> {
    const all = await this.records.update(KEY, listSchema, (stored) => {
      const next = change(stored ?? []);
      return isEqual(next, stored ?? []) ? stored : next;
    });
    this.list.set(all ?? []);
    for (const { server, account: { tokens, client } = {} } of this.list.get()) {
      const issued = [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret];
      for (const secret of compact([...secretsOf(server), ...issued])) this.secrets.add(secret);
    }
    for (const [id, { server }] of this.links)
      if (!all?.some((other) => other.id === id && isEqual(other.server, server))) await this.disconnect(id);
  }

  private change(id: string, change: (connector: Connector) => Partial<Connector>): Promise<void> {
    return this.store((all) => all.map((other) => (other.id === id ? { ...other, ...change(other) } : other)));
  }

  /** Not if the connector has been pointed elsewhere meanwhile, which would then be sent this server's token. */
  private setAccount(id: string, from: Server, account: Account): Promise<void> {
    return this.change(id, ({ server }) => (addressOf(server) === addressOf(from) ? { account } : {}));
  }

  /** A server may repeat what it was sent, or print its environment. */
  private withoutSecrets<Said>(said: Said): Said {
    const hide = (text: string) => [...this.secrets].reduce(withoutKey, text);
    return JSON.parse(JSON.stringify(said), (_, value) => (typeof value === "string" ? hide(value) : value));
  }

  private async naming<Result>(id: string, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const name = this.list.get().find((other) => other.id === id)?.name ?? "";
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      const isWorded = error instanceof LinkError || error instanceof Unreachable;
      const said = this.withoutSecrets(isWorded ? error.message : `failed: ${messageOf(error)}`);
      const Failure = error instanceof NeedsSignIn ? NeedsSignIn : Error;
      const shown = said.length > LONGEST_ERROR ? `${firstCharacters(said, LONGEST_ERROR)}…` : said;
      throw new Failure(`The connector ${name} ${oneLine(shown)}`);
    }
  }

  private async disconnect(id: string): Promise<void> {
    const open = this.links.get(id);
    this.links.delete(id);
    await open?.link.close().catch(noop);
  }

  private async connect(id: string, signal: AbortSignal): Promise<Link> {
    const { server } = this.get(id);
    const store = {
      get: () => this.list.get().find((other) => other.id === id && isEqual(other.server, server))?.account,
      set: (account: Account) => this.setAccount(id, server, account),
    };
    const link =
      "url" in server
        ? await (await import("./web.ts")).linkTo(server, this.reach, store, signal)
        : await this.reach.start(server, signal);
    await this.disconnect(id);
    this.links.set(id, { server, link });
    return link;
  }

  /** Gives a link that has just answered. A session that has expired or a program that has ended is found here. */
  private async relist(id: string, signal: AbortSignal): Promise<Link> {
    const open = this.links.get(id)?.link;
    const link = open ?? (await this.connect(id, signal));
    try {
      const listed = this.withoutSecrets(await link.list(signal));
      await this.change(id, ({ tools }) => ({ tools: relisted(tools, listed) }));
      return link;
    } catch (error) {
      signal.throwIfAborted();
      await this.disconnect(id);
      if (!open) throw error;
      return this.relist(id, signal);
    }
  }
}
