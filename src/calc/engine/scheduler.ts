/** A formula to evaluate. `open` ones have begun, and wait for the cycle that they are in to be settled. */
export interface Task {
  state: "waiting" | "open" | "done";
  /** When it began, and the earliest open task that it has been seen to need. */
  index: number;
  low: number;
  looped: boolean;
}

export interface Evaluator<Job> {
  /** Evaluates the formula, calling `need` for each that it reads. May be abandoned and called again. */
  attempt(job: Job): void;
  /** Called in place of `attempt` when the formula alone overflows the stack. */
  abandon(job: Job): void;
  /** Goes round a cycle, whose members may grow meanwhile. */
  iterate(members: () => Job[]): void;
  /** The jobs' results are final. There are several only in a cycle. */
  finish(jobs: readonly Job[], looped: boolean): void;
}

/** How many formulas may wait for one another on the call stack. */
const DEEPEST = 32;

/**
 * Evaluates each formula when another first reads it. So computed references need no planning, and only the branches
 * that are taken can form a cycle, which is found on the way by Tarjan's method. A long chain unwinds the call stack
 * and resumes from its far end, so its length does not matter.
 */
export class Scheduler<Job extends Task> {
  /** Each is waiting for the next. */
  private readonly path: Job[] = [];
  /** Evaluated, but part of a cycle that began earlier. */
  private readonly parked: Job[] = [];
  /** Its own, since the trials of a data table run schedulers within this one. */
  private readonly unwind = Symbol("unwind");
  private begun = 0;
  private depth = 0;

  constructor(private readonly work: Evaluator<Job>) {}

  run(job: Job): void {
    if (job.state !== "waiting") return;
    this.begin(job);
    for (let next = this.path.at(-1); next; next = this.path.at(-1)) {
      this.depth = 0;
      try {
        this.complete(next);
      } catch (error) {
        if (error !== this.unwind && !(error instanceof RangeError)) throw error;
        if (error !== this.unwind && this.path.at(-1) === next) this.giveUp(next);
      }
    }
  }

  /** Called before reading a job's value. False if that value is provisional. */
  need(job: Job): boolean {
    if (job.state === "waiting") {
      this.begin(job);
      if (++this.depth > DEEPEST) throw this.unwind;
      this.complete(job);
      this.depth--;
    }
    const reader = this.path.at(-1);
    if (job.state === "done" || !reader) return true;
    reader.low = Math.min(reader.low, job.low);
    reader.looped = true;
    return false;
  }

  private begin(job: Job): void {
    job.state = "open";
    job.index = job.low = this.begun++;
    this.path.push(job);
  }

  private complete(job: Job): void {
    this.work.attempt(job);
    if (job.looped && job.low === job.index) {
      // If the cycle turns out to be part of a larger one, that one's first member goes round it.
      this.work.iterate(() => (job.low === job.index ? [...this.parked.slice(this.firstParkedAfter(job)), job] : []));
    }
    this.end(job);
  }

  private giveUp(job: Job): void {
    this.work.abandon(job);
    this.end(job);
  }

  private end(job: Job): void {
    this.path.pop();
    if (job.low < job.index) {
      this.parked.push(job);
      return;
    }
    const members = this.parked.length > 0 ? [...this.parked.splice(this.firstParkedAfter(job)), job] : [job];
    for (const member of members) member.state = "done";
    this.work.finish(members, job.looped);
  }

  private firstParkedAfter(job: Job): number {
    return this.parked.findLastIndex((other) => other.index < job.index) + 1;
  }
}
