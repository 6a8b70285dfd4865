import { z } from "zod";
import { readTool } from "../agent/tool.ts";
import { formatArea } from "../formula/address.ts";

export const getSelection = readTool({
  name: "get_selection",
  description: "The cells that the user has selected now.",
  input: z.object({}),
  label: () => "Read the selection",
  async read(_input, { workbook, signal }) {
    const areas = await workbook.selection(signal);
    return { text: areas.length > 0 ? `Selected: ${areas.map(formatArea).join(", ")}` : "No cells are selected." };
  },
});
