/** Know-how that a model loads when it needs it: a `SKILL.md` and the files beside it. */
export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly body: string;
  /** Text by path, as in `references/waterfall.md`. */
  readonly resources: Readonly<Record<string, string>>;
  readonly source: "bundled" | "imported";
}
