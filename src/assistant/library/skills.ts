import { atom, onMount } from "nanostores";
import { z } from "zod";
import type { Skill } from "../../agent/tool.ts";
import type { Skills } from "../assistant.ts";
import type { Records } from "../storage/records.ts";

const KEY = "skills";

const storedSchema = z.array(
  z.object({
    name: z.string(),
    description: z.string(),
    body: z.string(),
    resources: z.record(z.string(), z.string()),
    source: z.literal("imported"),
  }),
);

export function skillLibrary(records: Records): Skills {
  const list = atom<readonly Skill[]>([]);
  async function load(): Promise<void> {
    if (list.get().length > 0) return;
    const [{ BUNDLED_SKILLS }, imported = []] = await Promise.all([
      import("./skill-files.ts"),
      records.read(KEY, storedSchema),
    ]);
    if (list.get().length === 0) list.set([...BUNDLED_SKILLS, ...imported]);
  }
  async function replace(names: readonly string[], added: readonly Skill[]): Promise<void> {
    await load();
    list.set([...list.get().filter(({ name, source }) => source === "bundled" || !names.includes(name)), ...added]);
    await records.write(
      KEY,
      list.get().filter(({ source }) => source === "imported"),
    );
  }
  onMount(list, () => void load());
  return {
    load,
    list,
    async import(picked, replacing = []) {
      const skills = await (await import("./skill-files.ts")).readPickedSkills(picked);
      await load();
      const names = skills.map(({ name }) => name);
      const taken = names.filter((name) => list.get().some((other) => other.name === name));
      if (taken.some((name) => !replacing.includes(name))) return taken;
      await replace(names, skills);
      return [];
    },
    export: async (skill) => (await import("./skill-files.ts")).zipOf(skill),
    delete: (name) => replace([name], []),
  };
}
