import { strToU8 } from "fflate";
import { expect, test } from "vitest";
import { skillLibrary } from "../../src/assistant/library/skills.ts";
import { Records } from "../../src/assistant/storage/records.ts";
import { memoryStorage } from "../../src/assistant/storage/storage.ts";

const library = () => skillLibrary(new Records(memoryStorage()));
const imported = (skills) => skills.list.get().filter(({ source }) => source === "imported");
const file = (path, text) => ({ path, bytes: strToU8(text) });
const skill = (path, header = "name: lease\n", body = "Old.") =>
  file(path, `---\n${header}description: Leases: "IFRS #16"\n---\n${body}`);

test.each([skill("lease.md", ""), skill("Lease (2).md", ""), skill("SKILL (1).md"), skill("lease/SKILL (1).md", "")])(
  "$path is a skill",
  async (picked) => {
    const skills = library();
    await skills.import([picked]);
    expect(imported(skills)).toMatchObject([{ name: "lease", description: 'Leases: "IFRS #16"', resources: {} }]);
  },
);

test("a skill is replaced only when that is asked for, and its export brings it back whole", async () => {
  const skills = library();
  await skills.import([skill("lease/SKILL.md"), file("lease/references/rates.md", "5%")]);
  const [first] = imported(skills);
  const bytes = await skills.export(first);
  const newer = [skill("SKILL.md", undefined, "New.")];
  expect([await skills.import(newer), imported(skills)]).toEqual([["lease"], [first]]);
  expect(await skills.import(newer, ["lease"])).toEqual([]);
  expect(imported(skills)).toMatchObject([{ body: "New." }]);
  await skills.import([{ path: "lease.zip", bytes }], ["lease"]);
  expect(imported(skills)).toEqual([first]);
});

test.each([
  [[file("house.zip", "not a zip")], "house.zip is damaged, or is not a zip. Zip"],
  [[skill("a/SKILL.md"), skill("b/SKILL.md")], 'Two of these skills are named "lease"'],
  [[skill("SKILL.md"), file("big.txt", "x".repeat(2_000_001))], "limited to 2 MB"],
])("a bad import names its cause: %#", async (files, cause) => {
  await expect(library().import(files)).rejects.toThrow(cause);
});
