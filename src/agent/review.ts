import { z } from "zod";
import type { Concern, Review, Verdict } from "./entries.ts";

const concern = z.object({
  cells: z.union([z.array(z.string()), z.string().transform((cell) => [cell])]).default([]),
  issue: z.string().trim().min(1),
  // A concern that does not say is treated as a real problem.
  needs_judgment: z.boolean().default(false),
});

const sentences = z
  .array(z.string())
  .default([])
  .transform((list) => list.filter((text) => text.trim() !== ""));

const report = z.object({
  correct: sentences,
  concerns: z.array(concern),
  suggestions: sentences,
  not_checked: z.array(z.string()).catch([]),
  // Anything unclear here clears nothing, and does not spoil the rest of the report.
  cleared: z.array(z.object({ point: z.coerce.number(), reason: z.string().trim().min(1) })).catch([]),
});

export const REVIEW_SHAPE =
  '{"correct": ["..."], "concerns": [{"cells": ["Sheet!B4"], "issue": "...", "needs_judgment": false}], "suggestions": ["..."]}';

function parse(json: string): Review | undefined {
  try {
    const { concerns, not_checked: notChecked, ...rest } = report.parse(JSON.parse(json));
    // A report that says nothing is no review.
    if ([concerns, rest.correct, rest.suggestions, rest.cleared].every((list) => list.length === 0)) return undefined;
    return {
      ...rest,
      notChecked,
      concerns: concerns.map(({ cells, issue, needs_judgment }) => ({ cells, issue, needsJudgment: needs_judgment })),
    };
  } catch {
    return undefined;
  }
}

/** A Reviewer's last message: one JSON report, fenced or not. Undefined for anything else, two reports included. */
export function parseReview(text: string): Review | undefined {
  const outermost = parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  if (outermost) return outermost;
  const fenced = [...text.matchAll(/```(?:json)?\s*([\s\S]*?)```/gi)].flatMap((match) => parse(match[1] ?? "") ?? []);
  return fenced.length === 1 ? fenced[0] : undefined;
}

export const describeConcern = ({ cells, issue }: Pick<Concern, "cells" | "issue">): string =>
  cells.length > 0 ? `${cells.join(", ")}: ${issue}` : issue;

/** All in a verdict that needs nothing of the user, by heading. */
export const otherPoints = (verdict: Verdict): [heading: string, points: string[]][] => [
  ["Also noticed", (verdict.noted ?? []).map(describeConcern)],
  ["Not checked", [...verdict.notChecked]],
  ["There before this work", verdict.inherited.map(describeConcern)],
  ["The Reviewer suggests", [...(verdict.suggestions ?? [])]],
  [
    "Cleared by the Reviewer",
    (verdict.cleared ?? []).map((point) => `${describeConcern(point)} Reason: ${point.reason}`),
  ],
  ["Fixed during verification", verdict.fixed.map(describeConcern)],
];

/** A heading and its bullets, or nothing when there are none. */
export const bulleted = (heading: string, items: readonly string[]): string[] =>
  items.length > 0 ? [[heading, ...items.map((item) => `- ${item}`)].join("\n")] : [];

export function describeReview({ correct, concerns, suggestions }: Review): string {
  return [
    ...bulleted("Correct:", correct),
    ...bulleted("Concerns:", concerns.map(describeConcern)),
    ...bulleted("Suggestions:", suggestions),
  ].join("\n\n");
}
