import type { ExtraProps } from "react-markdown";

type Element = NonNullable<ExtraProps["node"]>;
type Node = Element["children"][number];

const ENDS_IN_OPERAND = /[\p{L}\p{N})%]$/u;
const VERBATIM = ["a", "pre"];

/** Markdown reads the asterisks of `=B4*C4*D4` as emphasis, and would drop them from the formula. */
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

/** A rehype plugin that puts each run of prose in a `span`, for its references to be linked. */
export const prepareText = () => prepare;
