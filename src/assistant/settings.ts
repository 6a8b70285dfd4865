import { z } from "zod";
import { modelChoiceSchema, statedFactsSchema } from "../model/choice.ts";

export const DEFAULT_TURN_LIMIT = 40;

export const settingsSchema = z.object({
  /** The user's own model. Absent before set-up. */
  model: modelChoiceSchema.optional(),
  /** Where a deployment includes a model, it is used unless this is set. */
  preferOwnModel: z.boolean().default(false),
  /** Absent to run sub-agents on the primary model. */
  subagentModel: modelChoiceSchema.optional(),
  /** The Subagent model that was last set aside for the primary one. Nothing is sent to it. */
  rememberedSubagentModel: modelChoiceSchema.optional(),
  /** US dollars after which a run pauses, its sub-agents included. */
  spendingCap: z.number().positive().optional(),
  /** Likewise in tokens, sent and received. It needs no price. */
  tokenCap: z.number().int().positive().optional(),
  /** By `modelKey`, so that it also serves the included model and those that agent files name. */
  stated: z.record(z.string(), statedFactsSchema).optional(),
  /** The main agent's turns after which a run pauses. */
  turnLimit: z.number().int().positive().default(DEFAULT_TURN_LIMIT),
});

export type Settings = z.infer<typeof settingsSchema>;
