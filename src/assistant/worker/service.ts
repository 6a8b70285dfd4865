import type { JobOptions } from "../../base/job.ts";
import type { AuditOptions, Examiner } from "../../checks/examiner.ts";
import { compare } from "../../compare/compare.ts";
import type { CompareRequest, Comparison } from "../../compare/comparison.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { assembled, type Packet, piecesOf } from "./transfer.ts";

/** The methods that take a snapshot and a request. */
export type Method = Exclude<keyof Examiner, "audit" | "examine" | Derivation>;
/** The methods that answer with a snapshot. */
export type Derivation = "withMissingValues" | "assume";
export type RequestOf<Name extends keyof Examiner> = Parameters<Examiner[Name]>[1];
export type AnswerOf<Name extends keyof Examiner> = Awaited<ReturnType<Examiner[Name]>>;

type Questions = {
  [Name in Method]: (snapshot: Snapshot, request: RequestOf<Name>, work: JobOptions) => Promise<AnswerOf<Name>>;
};

type Derivations = {
  [Name in Derivation]: (snapshot: Snapshot, request: RequestOf<Name>, work: JobOptions) => Promise<Snapshot>;
};

/** An examiner on the far side of a message port, where snapshots are known by numbers. */
export class ExaminerService {
  private readonly snapshots = new Map<number, Snapshot>();
  private arrived: Packet[] = [];
  private outgoing: Iterator<Packet, undefined> | undefined;
  private readonly work: JobOptions;

  constructor(
    private readonly examiner: Examiner,
    onProgress: (fraction: number) => void,
  ) {
    this.work = { onProgress };
  }

  receive(piece: Packet): void {
    this.arrived.push(piece);
  }

  /** Makes a snapshot of the pieces received, and forgets all but the `kept` ones. */
  assemble(id: number, base: number | undefined, kept: readonly number[]): void {
    this.snapshots.set(id, assembled(base === undefined ? undefined : this.snapshot(base), this.arrived));
    this.arrived = [];
    for (const known of this.snapshots.keys()) if (!kept.includes(known)) this.snapshots.delete(known);
  }

  ask<Name extends Method>(name: Name, id: number, request: RequestOf<Name>): Promise<AnswerOf<Name>> {
    const questions: Questions = this.examiner;
    return questions[name](this.snapshot(id), request, this.work);
  }

  audit(id: number, host: AuditOptions["host"]): Promise<AnswerOf<"audit">> {
    return this.examiner.audit(this.snapshot(id), { ...this.work, host });
  }

  examine(
    after: number,
    before: number | undefined,
    rest: Omit<Parameters<Examiner["examine"]>[0], "after" | "before">,
  ): Promise<AnswerOf<"examine">> {
    const earlier = before === undefined ? undefined : this.snapshot(before);
    return this.examiner.examine({ ...rest, after: this.snapshot(after), before: earlier }, this.work);
  }

  compare(old: number, now: number, request: CompareRequest): Comparison {
    return compare(this.snapshot(old), this.snapshot(now), request, this.work);
  }

  /** The result is fetched with `nextPiece`. */
  async derive<Name extends Derivation>(name: Name, id: number, request: RequestOf<Name>): Promise<void> {
    const derivations: Derivations = this.examiner;
    const snapshot = this.snapshot(id);
    this.outgoing = piecesOf(snapshot, await derivations[name](snapshot, request, this.work));
  }

  nextPiece(): Packet | undefined {
    return this.outgoing?.next().value;
  }

  private snapshot(id: number): Snapshot {
    const snapshot = this.snapshots.get(id);
    if (!snapshot) throw new Error("The background calculation lost its copy of the workbook. Try again.");
    return snapshot;
  }
}
