import { maxBy } from "es-toolkit";
import { useEffect, useState } from "react";
import type { Activity } from "../../agent/transcript.ts";
import { Callout } from "../parts/callout.tsx";

type Retry = NonNullable<Activity["retry"]>;

/** Of all threads, since a sub-agent's own is out of sight until its line is opened. */
export const longestWait = (activity: Readonly<Record<string, Activity>>): Retry | undefined =>
  maxBy(
    Object.values(activity).flatMap(({ retry }) => retry ?? []),
    ({ since, waitMs }) => since + waitMs,
  );

function useSecondsLeft({ since, waitMs }: Retry): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  return Math.ceil((since + waitMs - Math.max(now, since)) / 1000);
}

export function Countdown({ retry, otherwise }: { retry: Retry; otherwise: string }) {
  const seconds = useSecondsLeft(retry);
  return seconds > 0 ? `Waiting ${seconds} s to retry` : otherwise;
}

export function RetryCountdown({ retry }: { retry: Retry }) {
  const seconds = useSecondsLeft(retry);
  return (
    <Callout tone="warning">
      <div role="status">{retry.reason}</div>
      <div role="timer">
        Trying again {seconds > 0 ? `in ${seconds} s` : "now"} · retry {retry.attempt}
      </div>
    </Callout>
  );
}
