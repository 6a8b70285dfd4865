import type { ExtraProps } from "react-markdown";
import { unmask } from "./formulas.ts";

type Element = NonNullable<ExtraProps["node"]>;
type Node = Element["children"][number];

const ENDS_IN_OPERAND = /[\p{L}\p{N})%]$/u;
const VERBATIM = ["a", "pre"];

/** Markdown reads the asterisks of `B4*C4*D4` as emphasis, and with no `=` it is not masked as a formula. */
function restoreProducts(nodes: readonly Node[]): Node[] {
  const asterisk: Node = { type: "text", value: "*" };
  return nodes.flatMap((node, index) => {
    const previous = nodes[index - 1];
    const followsOperand = previous?.type === "text" && ENDS_IN_OPERAND.test(previous.value);
    return followsOperand && node.type === "element" && node.tagName === "em"
      ? [asterisk, ...node.children, asterisk]
      : node;
  });
}

function prepare(parent: Pick<Element, "children">): void {
  parent.children = restoreProducts(parent.children).map((node) => {
    if (node.type === "element" && !VERBATIM.includes(node.tagName)) prepare(node);
    if (node.type !== "text" || node.value.trim() === "") return node;
    return { type: "element", tagName: "span", properties: {}, children: [node] };
  });
}

function unmaskFormulas({ children }: Pick<Element, "children">): void {
  for (const node of children) {
    if (node.type !== "element") node.value = unmask(node.value);
    else {
      if (typeof node.properties.alt === "string") node.properties.alt = unmask(node.properties.alt);
      unmaskFormulas(node);
    }
  }
}

/** A rehype plugin that brings formulas back, and puts each run of prose in a `span`, for its references to be linked. */
export const prepareText = () => (root: Pick<Element, "children">) => {
  unmaskFormulas(root);
  prepare(root);
};
