import { shownJson } from "../../agent/send-wording.ts";
import { revealCharacters } from "../../analysis/invisible.ts";
import type { JsonObject } from "../../base/json.ts";
import { Verbatim } from "./verbatim.tsx";

/** All that a model is told of a connector's tool. */
export function ToolDescription({ description, parameters }: { description: string; parameters?: JsonObject }) {
  return (
    <>
      <Verbatim label="The server's description">{revealCharacters(description) || "(none)"}</Verbatim>
      {parameters && <Verbatim label="Its arguments">{shownJson(parameters)}</Verbatim>}
    </>
  );
}
