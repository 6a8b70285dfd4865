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

interface Known extends UserAgent {
  readonly file: AgentFile;
  readonly role?: Role;
}

const sameFile = (a: AgentFile, b: AgentFile | undefined): boolean => a.name === b?.name && a.text === b.text;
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

  private constructor(
    private readonly records: Records,
    private readonly parts: WorkbookNotes,
    private stored: Stored,
  ) {
    parts.all.listen(() => this.refresh());
  }

  /** `files` join the stored profile, and of two with one name the earlier wins. */
  static async open(records: Records, parts: WorkbookNotes, files: readonly AgentFile[]): Promise<AgentLibrary> {
    const stored = (await records.read(KEY, storedSchema)) ?? { profile: [], enabled: [] };
    const library = new AgentLibrary(records, parts, { ...stored, profile: [...files, ...stored.profile] });
    await library.refresh();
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
    const profile = this.stored.profile.filter((other) => other !== old?.file);
    // What the user has just written or chosen needs no enabling, but to edit a stranger's agent is not to enable it.
    const staysOff = old?.scope === "workbook" && !this.stored.enabled.some((other) => sameFile(other, old.file));
    const enabled = staysOff
      ? this.stored.enabled.filter((other) => !sameFile(other, saved))
      : [...this.stored.enabled, saved];
    await this.store(scope === "profile" ? { profile: [...profile, saved] } : { profile, enabled });
  };

  setEnabled = async (agent: UserAgent, enabled: boolean): Promise<void> => {
    const { file: read } = this.known(agent);
    const others = this.stored.enabled.filter((other) => !sameFile(other, read));
    await this.store({ enabled: enabled ? [...others, read] : others });
  };

  delete = async (agent: UserAgent): Promise<void> => {
    const { file: deleted, scope } = this.known(agent);
    const removal = [partFor(deleted.name, null)];
    if (scope === "workbook") await this.parts.save(`Delete the agent ${agent.name}`, () => removal);
    await this.store({ profile: this.stored.profile.filter((other) => other !== deleted) });
  };

  private known({ name, scope, text }: UserAgent): Known {
    const found = this.list.get().find((other) => other.name === name && other.scope === scope && other.text === text);
    if (!found) throw new Error(`The agent ${name} has changed since it was shown. Read it again.`);
    return found;
  }

  private async store(change: Partial<Stored>): Promise<void> {
    this.stored = { ...this.stored, ...change };
    await this.refresh();
    await this.records.write(KEY, this.stored);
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
    const inProfile = this.stored.profile.map((own) => ({ scope: "profile" as const, file: own }));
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
