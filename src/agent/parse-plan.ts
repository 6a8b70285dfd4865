import { fromMarkdown } from "mdast-util-from-markdown";
import type { Plan } from "./entries.ts";

/** The plan in the plan role's report: its heading, its numbered steps, and the rest as the summary. */
export function planFromReport(report: string, fallbackTitle: string): Plan {
  const blocks = fromMarkdown(report).children;
  const heading = blocks.filter((block) => block.type === "heading").find(({ depth }) => depth === 1);
  const lists = blocks.filter((block) => block.type === "list").filter(({ ordered }) => ordered);
  const taken = new Set<unknown>([heading, ...lists]);
  const source = (nodes: readonly Pick<(typeof blocks)[number], "position">[]) =>
    report.slice(nodes[0]?.position?.start.offset ?? 0, nodes.at(-1)?.position?.end.offset ?? 0);
  return {
    title: source(heading?.children ?? []) || fallbackTitle,
    summary: blocks.flatMap((block) => (taken.has(block) ? [] : source([block]))).join("\n\n"),
    steps: lists.flatMap((list) => list.children.map((item) => source(item.children).replace(/\s*\n\s*/g, " "))),
  };
}
