import { expect, test } from "vitest";
import { openSetup } from "../../src/assistant/setup.ts";
import { Records } from "../../src/assistant/storage/records.ts";
import { memoryStorage } from "../../src/assistant/storage/storage.ts";

const HOME = { provider: "custom", baseUrl: "https://one.invalid/v1", apiKey: "first-key", model: "m" };

/** The key that is stored once `slot` is saved at `baseUrl` with the primary's key. */
async function keyAfter(slot, baseUrl, entered?) {
  const records = new Records(memoryStorage());
  const setup = await openSetup(records, undefined);
  await setup.save({ ...setup.settings.get(), model: HOME });
  await setup.save({ ...setup.settings.get(), [slot]: { ...HOME, baseUrl } }, entered);
  return (await openSetup(records, undefined)).settings.get()[slot].apiKey;
}

test.each(["model", "subagentModel", "rememberedSubagentModel"])("a key stays with its host in %s", async (slot) => {
  for (const other of ["https://two.invalid/v1", "http://one.invalid/v1", "https://one.invalid:8443/v1", "one"])
    expect(await keyAfter(slot, other, HOME)).toBe("");
  expect(await keyAfter(slot, "https://ONE.invalid/v2")).toBe("first-key");
  const again = { ...HOME, baseUrl: "https://two.invalid/v1" };
  expect(await keyAfter(slot, again.baseUrl, again)).toBe("first-key");
});
