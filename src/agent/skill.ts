/** Know-how that a model loads when it needs it: a `SKILL.md` and the files beside it. */
export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly body: string;
  /** Text by path, as in `references/waterfall.md`. */
  readonly resources: Readonly<Record<string, string>>;
  readonly source: "bundled" | "imported";
}

export function requireSkill(skills: readonly Skill[], name: string): Skill {
  const skill = skills.find((other) => other.name === name.trim().toLowerCase());
  if (!skill)
    throw new Error(`There is no skill "${name}". The skills are: ${skills.map((other) => other.name).join(", ")}.`);
  return skill;
}
