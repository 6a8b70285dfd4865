import pLimit from "p-limit";
import { raceSignal } from "race-signal";
import type { JobOptions } from "../../base/job.ts";
import { messageOf } from "../../base/wording.ts";
import type { Examiner } from "../../checks/examiner.ts";
import type { Compare } from "../../compare/comparison.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { Connection, FAILED_TO_START } from "./connection.ts";
import type { AnswerOf, Derivation, Method, RequestOf } from "./service.ts";
import { assembled, type Packet } from "./transfer.ts";

/**
 * An examiner that works in a Web Worker, started at the first call. Calls take turns. A calculation cannot be
 * interrupted, so Stop ends the worker, and the next call starts another.
 */
export function workerExaminer(startWorker: () => Worker): Examiner & { readonly compare: Compare } {
  const turns = pLimit(1);
  let current: Connection | undefined;

  function connect(): Connection {
    try {
      if (!current?.isOpen) current = new Connection(startWorker());
      return current;
    } catch (error) {
      throw new Error(`${FAILED_TO_START} (${messageOf(error)})`);
    }
  }

  function run<Result>(
    work: JobOptions | undefined,
    job: (connection: Connection) => Promise<Result>,
  ): Promise<Result> {
    const { signal = new AbortController().signal, onProgress } = work ?? {};
    const turn = turns(async () => {
      signal.throwIfAborted();
      const connection = connect();
      connection.onProgress = onProgress;
      try {
        return await raceSignal(Promise.race([job(connection), connection.failure]), signal);
      } finally {
        if (signal.aborted) connection.close();
      }
    });
    return raceSignal(turn, signal);
  }

  const question =
    <Name extends Method>(name: Name) =>
    (snapshot: Snapshot, request: RequestOf<Name>, work?: JobOptions) =>
      run(work, async (connection) => {
        // Comlink's types lose the link between a generic method's arguments and its result.
        return (await connection.service.ask(name, await connection.send(snapshot), request)) as AnswerOf<Name>;
      });

  const derivation =
    <Name extends Derivation>(name: Name) =>
    (snapshot: Snapshot, request: RequestOf<Name>, work?: JobOptions) =>
      run(work, async (connection) => {
        const { service } = connection;
        await service.derive(name, await connection.send(snapshot), request);
        const pieces: Packet[] = [];
        for (let piece = await service.nextPiece(); piece; piece = await service.nextPiece()) pieces.push(piece);
        return assembled(snapshot, pieces);
      });

  return {
    divide: question("divide"),
    proveFix: question("proveFix"),
    judge: question("judge"),
    effect: question("effect"),
    displaced: question("displaced"),
    lockedResults: question("lockedResults"),
    whatIf: question("whatIf"),
    seekGoal: question("seekGoal"),
    runChecks: question("runChecks"),
    runScript: question("runScript"),
    audit: (snapshot, options) =>
      run(options, async (connection) => connection.service.audit(await connection.send(snapshot), options?.host)),
    examine: ({ after, before, ...rest }, work) =>
      run(work, async (connection) => {
        const earlier = before && (await connection.send(before));
        return connection.service.examine(await connection.send(after), earlier, rest);
      }),
    compare: (old, now, request, work) =>
      run(work, async (connection) => {
        const earlier = await connection.send(old);
        return connection.service.compare(earlier, await connection.send(now), request);
      }),
    withMissingValues: derivation("withMissingValues"),
    assume: derivation("assume"),
  };
}
