import type { Skill } from "../../agent/tool.ts";
import { messageOf } from "../../base/wording.ts";
import type { Skills } from "../assistant.ts";
import { nameFromFile, readMarkdownFile, textField, VALID_NAME } from "./frontmatter.ts";

const LARGEST_IMPORT_BYTES = 2_000_000;
const LONGEST_BODY = 40_000;
const SKILL_FILE = /(^|\/)SKILL( ?\(\d+\))?\.md$/i;
const TEXT_FILE = /\.(md|markdown|txt|csv|tsv|json|ya?ml)$/i;

type Files = Readonly<Record<string, string>>;

function readSkill(files: Files, path: string, source: Skill["source"], skillPaths: readonly string[]): Skill {
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const file = readMarkdownFile(files[path] ?? "");
  const name =
    textField(file, "name") ?? (SKILL_FILE.test(path) ? (folder.split("/").at(-2) ?? "") : nameFromFile(path));
  const description = textField(file, "description");
  if (!VALID_NAME.test(name))
    throw new Error("it needs a `name` of lowercase letters, digits and - in its frontmatter");
  if (!description)
    throw new Error("it needs a `description` in its frontmatter, which tells the agent when to load it");
  if (file.body.length > LONGEST_BODY)
    throw new Error(`it is longer than ${LONGEST_BODY} characters. Move some into references/`);
  const beside = Object.entries(files).filter(([other]) => other.startsWith(folder) && !skillPaths.includes(other));
  const resources = Object.fromEntries(beside.map(([other, text]) => [other.slice(folder.length), text]));
  return { name, description: description.replace(/\s+/g, " "), body: file.body, resources, source };
}

/** Each SKILL.md. Where there is none, each loose Markdown file that has frontmatter, whatever it is called. */
function skillPathsIn(files: Files): string[] {
  const paths = Object.keys(files);
  const named = paths.filter((path) => SKILL_FILE.test(path));
  const isLoose = (path: string) => /^[^/]+\.(md|markdown)$/i.test(path) && files[path]?.trimStart().startsWith("---");
  return named.length > 0 ? named : paths.filter(isLoose);
}

function readSkills(files: Files, source: Skill["source"]): Skill[] {
  return skillPathsIn(files).map((path, _, paths) => {
    try {
      return readSkill(files, path, source, paths);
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
    return total <= LARGEST_IMPORT_BYTES;
  };
  const entries = picked.flatMap(({ path, bytes }): [string, Uint8Array][] => {
    if (!/\.(zip|skill)$/i.test(path)) return isWanted(path, bytes.length) ? [[path, bytes]] : [];
    try {
      return Object.entries(unzipSync(bytes, { filter: (entry) => isWanted(entry.name, entry.originalSize) }));
    } catch {
      throw new Error(
        `${path} is damaged, or is not a zip. Zip the skill's folder again, or import the folder itself.`,
      );
    }
  });
  if (total > LARGEST_IMPORT_BYTES)
    throw new Error(`Skills are limited to ${LARGEST_IMPORT_BYTES / 1e6} MB of text an import.`);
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
  const twin = skills.find((skill) => skills.some((other) => other !== skill && other.name === skill.name));
  if (twin) throw new Error(`Two of these skills are named "${twin.name}". Import one, or rename the other.`);
  return skills;
}

export async function zipOf({ name, description, body, resources }: Skill): Promise<Uint8Array<ArrayBuffer>> {
  const { strToU8, zipSync } = await import("fflate");
  const main = `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\n${body}\n`;
  const files = Object.entries({ ...resources, "SKILL.md": main });
  return new Uint8Array(zipSync(Object.fromEntries(files.map(([path, text]) => [`${name}/${path}`, strToU8(text)]))));
}
