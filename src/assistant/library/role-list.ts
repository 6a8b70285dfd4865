/** The built-in roles as menus show them, apart from their prompts and tools, which load later. */
export const ROLE_LIST = {
  explore: { title: "Explore", description: "Locates cells, formulas, names and labels, and returns a tight summary." },
  audit: {
    title: "Audit",
    description: "Hunts formula errors, broken references, inconsistencies and suspicious hardcodes.",
  },
  builder: { title: "Builder", description: "Does one self-contained write task: cells, formats, a new sheet." },
  reviewer: { title: "Reviewer", description: "Gives a second opinion on a finished section or a draft plan." },
  plan: { title: "Plan", description: "Works out how to make a change, and describes it." },
  oracle: { title: "Oracle", description: "Advises as a senior modeller." },
  test: { title: "Test", description: "Runs the workbook's checks and stresses its inputs, on a copy." },
} as const;

export const ROLE_ALIASES: ReadonlyMap<string, string> = new Map([["code", "builder"]]);
