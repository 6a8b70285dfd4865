import { call, calls, review, spawn, write } from "../support/script.ts";

/** Replies by how many calls have been answered in this request, so the script starts over with each message. */
const inTurn =
  (...replies) =>
  ({ messages }) => {
    const opening = messages.findLastIndex(({ role, tool_calls }) => role === "assistant" && !tool_calls?.length);
    const turn = messages.slice(opening + 1).filter(({ tool_calls }) => tool_calls?.length).length;
    return replies[Math.min(turn, replies.length - 1)];
  };

const DISCLAIMER = "This is a scripted model, not an AI. Whatever you ask, it adds interest cover to the sample.";

/** One job on the workbench's sample, as `script` takes it. The tools, cards and checks that it sets off are real. */
export const DEMO = {
  main: inTurn(
    { text: DISCLAIMER, ...calls(spawn(["explore", "Find operating profit and interest."])) },
    calls(spawn(["builder", "Add interest cover under the margins on Income."])),
    "That is the end of the script. Send any message to play it again.",
  ),
  explore: inTurn(
    calls(call("inspect_workbook", { scope: "sheet", sheet: "Income" })),
    "Operating profit is Income!D18:H18, and interest is Income!D19:H19, as a negative number.",
  ),
  builder: inTurn(
    calls(
      write("Income!A28", [["Interest cover", "times"]]),
      call("write_range", { range: "Income!D28:H28", fill: "=D18/-D19" }),
      call("format_range", { range: "Income!D28:H28", number_format: '0.0"x"_)', italic: true }),
      call("format_range", { range: "Income!A28", italic: true, indent: 1 }),
    ),
    "I proposed interest cover for Income!D28:H28.",
  ),
  reviewer: review([], { correct: ["This review is scripted. Only the checks made by code are real."] }),
  summary: "Interest cover is in Income!D28:H28: operating profit divided by interest. Undo is on the card above.",
};
