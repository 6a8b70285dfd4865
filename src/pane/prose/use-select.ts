import { parseArea } from "../../formula/address.ts";
import { resolveArea } from "../../workbook/resolve.ts";
import { usePane } from "../context.ts";

/** Selects an address or a name in the workbook, and tells the user if it cannot. */
export function useSelect(): (address: string) => void {
  const { assistant, report } = usePane();
  const { workbook } = assistant;

  async function select(address: string) {
    const resolved = async () => workbook.select(resolveArea(await workbook.read(), address));
    const area = parseArea(address);
    // Reading a large workbook is slow, so that is kept for names, and for explaining a failure.
    await (area ? workbook.select(area).catch(resolved) : resolved());
  }

  return (address) => void select(address).catch(report);
}
