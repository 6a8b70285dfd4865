import type { Skill } from "../../agent/tool.ts";
import { messageOf } from "../../base/wording.ts";
import type { Skills } from "../assistant.ts";
import { readMarkdownFile, textField, VALID_NAME } from "./frontmatter.ts";

const LARGEST_IMPORT_BYTES = 2_000_000;
const LONGEST_BODY = 40_000;
const SKILL_FILE = /(^|\/)SKILL\.md$/i;
const TEXT_FILE = /\.(md|markdown|txt|csv|tsv|json|ya?ml)$/i;

type Files = Readonly<Record<string, string>>;

function readSkill(files: Files, path: string, source: Skill["source"]): Skill {
  const folder = path.slice(0, -"SKILL.md".length);
  const file = readMarkdownFile(files[path] ?? "");
  const name = textField(file, "name") ?? folder.split("/").at(-2) ?? "";
  const description = textField(file, "description");
  if (!VALID_NAME.test(name))
    throw new Error("it needs a `name` of lowercase letters, digits and - in its frontmatter");
  if (!description)
    throw new Error("it needs a `description` in its frontmatter, which tells the agent when to load it");
  if (file.body.length > LONGEST_BODY)
    throw new Error(`it is longer than ${LONGEST_BODY} characters. Move some into references/`);
  const beside = Object.entries(files).filter(([other]) => other.startsWith(folder) && !SKILL_FILE.test(other));
  const resources = Object.fromEntries(beside.map(([other, text]) => [other.slice(folder.length), text]));
  return { name, description: description.replace(/\s+/g, " "), body: file.body, resources, source };
}

function readSkills(files: Files, source: Skill["source"]): Skill[] {
  return Object.keys(files)
    .filter((path) => SKILL_FILE.test(path))
    .map((path) => {
      try {
        return readSkill(files, path, source);
      } catch (error) {
        throw new Error(`${path} was not imported: ${messageOf(error).split("\n", 1).join()}.`);
      }
    });
}

export const BUNDLED_SKILLS = readSkills(
  import.meta.glob<string>("../../../playbooks/skills/**/*.md", { query: "?raw", import: "default", eager: true }),
  "bundled",
);

/** The text files among those picked, and in any zip among them. Scripts and pictures are of no use to a model here. */
async function textFiles(picked: Parameters<Skills["import"]>[0]): Promise<Files> {
  const { unzipSync } = await import("fflate");
  let total = 0;
  const isWanted = (path: string, size: number) => {
    if (!TEXT_FILE.test(path) || path.includes("__MACOSX/")) return false;
    total += size;
    if (total > LARGEST_IMPORT_BYTES)
      throw new Error(`Skills are limited to ${LARGEST_IMPORT_BYTES / 1e6} MB of text an import.`);
    return true;
  };
  const entries = picked.flatMap(({ path, bytes }): [string, Uint8Array][] => {
    if (/\.(zip|skill)$/i.test(path))
      return Object.entries(unzipSync(bytes, { filter: (entry) => isWanted(entry.name, entry.originalSize) }));
    return isWanted(path, bytes.length) ? [[path, bytes]] : [];
  });
  return Object.fromEntries(
    entries.map(([path, bytes]) => [path.replaceAll("\\", "/"), new TextDecoder().decode(bytes)]),
  );
}

export async function readPickedSkills(picked: Parameters<Skills["import"]>[0]): Promise<Skill[]> {
  const skills = readSkills(await textFiles(picked), "imported");
  if (skills.length === 0)
    throw new Error("No SKILL.md was found. Pick a skill's folder, its SKILL.md, or a zip of it.");
  const { name } = skills.find((skill) => BUNDLED_SKILLS.some((bundled) => bundled.name === skill.name)) ?? {};
  if (name)
    throw new Error(`The name "${name}" is taken by a bundled skill. Rename yours, for example to "my-${name}".`);
  return skills;
}
