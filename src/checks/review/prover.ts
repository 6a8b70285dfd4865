import type { JobOptions } from "../../base/job.ts";
import type { Area } from "../../formula/address.ts";
import type { Edit } from "../../workbook/edit.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Finding, Severity } from "../finding.ts";

// What a review asks of the calculation copy, and its answers. Plain data, since they cross to a worker.

/** With its values as the cell would display them. */
export interface OutputMove {
  readonly cell: string;
  readonly label: string;
  readonly before: string;
  readonly after: string;
  /** As a share of the value before. Absent unless both are numbers, and that one is not 0. */
  readonly change?: number;
}

export interface Proved {
  readonly proved: true;
  /** Largest first. */
  readonly moves: readonly OutputMove[];
  /** False where no key output moves, and `moves` holds the lesser results that do. */
  readonly movesKeyOutput: boolean;
  /** The largest move, from 0 to 2, as a share of the larger of its two values. */
  readonly size: number;
  /** The error values that it clears and the failing checks that it makes pass. */
  readonly mends: readonly Area[];
  /** How many cells it reaches whose values the copy cannot predict. */
  readonly unpredictable: number;
  /** Where the first of those is, and why. */
  readonly whyUnpredictable?: string;
}

/** A `reason` continues "The fix is withheld, since …". */
export type Proof = Proved | { readonly proved: false; readonly reason: string; readonly breaksCheck?: true };

/** A part of the workbook that one reader can take in. */
export interface Section {
  /** As in `Inputs, Model!1:80`. */
  readonly name: string;
  readonly areas: readonly Area[];
  /** The section in words. */
  readonly logic: string;
}

/** One formula or number for some cells. */
export interface FixPart {
  readonly cells: readonly string[];
  readonly fix: string;
}

/** What a model says it found. None of it has been checked. */
export interface Claim {
  readonly cells: readonly string[];
  readonly severity: Severity;
  readonly issue: string;
  readonly fix?: string;
  /** Tried together with `fix`, as one. */
  readonly fixes?: readonly FixPart[];
  readonly section: Pick<Section, "name" | "areas">;
}

/** A model's objection to a finding of code's. */
export interface Dispute extends Pick<Claim, "cells" | "section"> {
  readonly reason: string;
}

/** `fix`, `fixes` and `edits` are present only where the proof held. */
export interface ReviewFinding extends Omit<Finding, "rule"> {
  /** `review` where only a model found it. */
  readonly rule: Finding["rule"] | "review";
  readonly foundBy: readonly ("code" | "model")[];
  /** The finder's own words. `message` adds what the proof showed. */
  readonly issue: string;
  /** Every part of a fix that has several, or that is for other cells than the finding's. */
  readonly fixes?: readonly FixPart[];
  /** The id of the finding whose fix clears this one too. */
  readonly causedBy?: string;
  /** Why a model holds that code is wrong. Never on an error. */
  readonly disputed?: string;
}

export interface Judgment {
  /** By effect, with causes before their symptoms. */
  readonly findings: readonly ReviewFinding[];
  readonly dismissed: readonly ReviewFinding[];
  /** The proved fixes of the errors and warnings, tried together. */
  readonly joint?: { readonly fixes: number; readonly proof: Proof };
  /** A sentence for each claim that was set aside. */
  readonly rejected: readonly string[];
}

export interface Evidence {
  readonly findings: readonly Finding[];
  readonly claims: readonly Claim[];
  readonly disputes?: readonly Dispute[];
}

export interface Prover {
  /** The workbook as it would be with the edits made and calculated. */
  assume(snapshot: Snapshot, edits: readonly Edit[], work?: JobOptions): Promise<Snapshot>;
  /** @param characters how long a section's words may be */
  divide(snapshot: Snapshot, characters: number, work?: JobOptions): Promise<Section[]>;
  proveFix(snapshot: Snapshot, edits: readonly Edit[], work?: JobOptions): Promise<Proof>;
  judge(snapshot: Snapshot, evidence: Evidence, work?: JobOptions): Promise<Judgment>;
}
