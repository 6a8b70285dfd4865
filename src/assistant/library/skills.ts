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

type Imported = z.infer<typeof storedSchema>;

export function skillLibrary(records: Records): Skills {
  const list = atom<readonly Skill[]>([]);
  /** Changes what is stored now, which another pane may have written. */
  async function store(change: (stored: Imported | undefined) => Imported | undefined): Promise<void> {
    const { BUNDLED_SKILLS } = await import("./skill-files.ts");
    list.set([...BUNDLED_SKILLS, ...((await records.update(KEY, storedSchema, change)) ?? [])]);
  }
  const load = async () => (list.get().length > 0 ? undefined : store((same) => same));
  onMount(list, () => void load());
  // Reading `value` does not load the list, as `get` would.
  records.listen((keys) => keys.includes(KEY) && list.value?.length && store((same) => same));
  return {
    load,
    list,
    async import(picked, replacing = []) {
      const skills = await (await import("./skill-files.ts")).readPickedSkills(picked);
      const names = skills.map(({ name }) => name);
      let refused: string[] = [];
      await store((stored = []) => {
        const taken = names.filter((name) => stored.some((other) => other.name === name));
        if (taken.some((name) => !replacing.includes(name))) refused = taken;
        const added = skills.map((skill) => ({ ...skill, source: "imported" as const }));
        return refused.length > 0 ? stored : [...stored.filter(({ name }) => !names.includes(name)), ...added];
      });
      return refused;
    },
    export: async (skill) => (await import("./skill-files.ts")).zipOf(skill),
    delete: (name) => store((stored) => stored?.filter((other) => other.name !== name)),
  };
}
