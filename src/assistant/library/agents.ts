import { atom } from "nanostores";
import pLimit from "p-limit";
import { z } from "zod";
import type { Role } from "../../agent/role.ts";
import type { SetPart } from "../../workbook/edit.ts";
import { AGENT_PART_PREFIX } from "../../workbook/parts/names.ts";
import type { Agents, UserAgent } from "../assistant.ts";
import type { Records } from "../storage/records.ts";
import type { WorkbookNotes } from "../workbook-notes.ts";
import type { AgentFile, ParsedAgent } from "./agent-file.ts";

const KEY = "agents";
const LONGEST_FILE = 50_000;

const file = z.object({ name: z.string(), text: z.string() });
/** `enabled` holds workbook agents just as the user read them, so that any change turns one off again. */
const storedSchema = z.object({ profile: z.array(file), enabled: z.array(file) });
type Stored = z.infer<typeof storedSchema>;
const NONE: Stored = { profile: [], enabled: [] };

interface Known extends UserAgent {
  readonly file: AgentFile;
  readonly role?: Role;
}

const sameFile = (a: AgentFile, b: AgentFile | undefined): boolean => a.name === b?.name && a.text === b.text;
const without = (files: readonly AgentFile[], one: AgentFile | undefined) =>
  files.filter((other) => !sameFile(other, one));
const partFor = (name: string, text: string | null): SetPart => ({
  kind: "set_part",
  name: AGENT_PART_PREFIX + name,
  text,
});

/** The parser brings YAML and every tool with it, so it is loaded only once there is a file to read. */
const parse = async (agentFile: AgentFile): Promise<ParsedAgent> =>
  (await import("./agent-file.ts")).parseAgentFile(agentFile);

/** The agents that users write. */
export class AgentLibrary implements Agents {
  readonly list = atom<readonly Known[]>([]);
  private readonly refreshes = pLimit(1);

  private stored = NONE;

  private constructor(
    private readonly records: Records,
    private readonly parts: WorkbookNotes,
    private readonly files: readonly AgentFile[],
  ) {
    parts.all.listen(() => this.refresh());
    records.listen((keys) => keys.includes(KEY) && this.store((same) => same));
  }

  /** `files` come before the stored profile, and of two with one name the earlier wins. */
  static async open(records: Records, parts: WorkbookNotes, files: readonly AgentFile[]): Promise<AgentLibrary> {
    const library = new AgentLibrary(records, parts, files);
    await library.store((same) => same);
    return library;
  }

  enabledRoles(): Role[] {
    return this.list.get().flatMap(({ role, state }) => (role && state === "on" ? role : []));
  }

  save = async (given: AgentFile, scope: UserAgent["scope"], replacing?: UserAgent): Promise<void> => {
    if (given.text.length > LONGEST_FILE)
      throw new Error(`${given.name} is longer than ${LONGEST_FILE} characters. Move reference material into a skill.`);
    const { name, role, warnings } = await parse(given);
    if (!role) throw new Error(warnings.join(" "));
    const old = replacing && this.known(replacing);
    const clash = this.list.get().find((other) => other.scope === scope && other.name === name && other !== old);
    if (clash) throw new Error(`There is already an agent named ${name} there. Edit that one, or rename this one.`);
    const saved = { name: `${name}.md`, text: given.text };
    const holder = this.list.get().find((other) => other.scope === "workbook" && other.file.name === saved.name);
    if (scope === "workbook" && holder && holder !== old)
      throw new Error(`The workbook keeps the agent ${holder.name} as ${saved.name}. Rename one of the two.`);
    const removal = old?.scope === "workbook" ? [partFor(old.file.name, null)] : [];
    const edits = [...removal, ...(scope === "workbook" ? [partFor(saved.name, saved.text)] : [])];
    if (edits.length > 0) await this.parts.save(`Save the agent ${name}`, () => edits);
    // What the user has just written or chosen needs no enabling, but to edit a stranger's agent is not to enable it.
    const staysOff = old?.scope === "workbook" && !this.stored.enabled.some((other) => sameFile(other, old.file));
    await this.store(({ profile, enabled } = NONE) => {
      const others = without(profile, old?.scope === "profile" ? old.file : undefined);
      if (scope === "profile") return { profile: [...others, saved], enabled };
      return { profile: others, enabled: [...without(enabled, saved), ...(staysOff ? [] : [saved])] };
    });
  };

  setEnabled = async (agent: UserAgent, isOn: boolean): Promise<void> => {
    const { file: read } = this.known(agent);
    await this.store(({ profile, enabled } = NONE) => ({
      profile,
      enabled: [...without(enabled, read), ...(isOn ? [read] : [])],
    }));
  };

  delete = async (agent: UserAgent): Promise<void> => {
    const { file: deleted, scope } = this.known(agent);
    if (scope === "profile")
      return this.store(({ profile, enabled } = NONE) => ({ profile: without(profile, deleted), enabled }));
    await this.parts.save(`Delete the agent ${agent.name}`, () => [partFor(deleted.name, null)]);
    await this.refresh();
  };

  private known({ name, scope, text }: UserAgent): Known {
    const found = this.list.get().find((other) => other.name === name && other.scope === scope && other.text === text);
    if (!found) throw new Error(`The agent ${name} has changed since it was shown. Read it again.`);
    return found;
  }

  /** Changes what is stored now, which another pane may have written. */
  private async store(change: (stored: Stored | undefined) => Stored | undefined): Promise<void> {
    this.stored = (await this.records.update(KEY, storedSchema, change)) ?? NONE;
    await this.refresh();
  }

  private refresh(): Promise<void> {
    return this.refreshes(async () => this.list.set(await this.read()));
  }

  private async read(): Promise<Known[]> {
    const inWorkbook = Object.entries(this.parts.all.get())
      .filter(([name]) => name.startsWith(AGENT_PART_PREFIX))
      .map(([name, text]) => ({
        scope: "workbook" as const,
        file: { name: name.slice(AGENT_PART_PREFIX.length), text },
      }));
    const inProfile = [...this.files, ...this.stored.profile].map((own) => ({ scope: "profile" as const, file: own }));
    const known: Known[] = [];
    for (const source of [...inWorkbook, ...inProfile]) {
      const { name, role, warnings } = await parse(source.file);
      const isEnabled = source.scope === "profile" || this.stored.enabled.some((other) => sameFile(other, source.file));
      const isShadowed = known.some((other) => other.name === name && other.state === "on");
      const state = !role ? "skipped" : !isEnabled ? "off" : isShadowed ? "shadowed" : "on";
      const tools = role?.tools.map((tool) => tool.name) ?? [];
      known.push({
        ...source,
        name,
        role,
        warnings,
        state,
        tools,
        text: source.file.text,
        description: role?.description ?? "",
      });
    }
    return known;
  }
}
