import { useEffect, useState } from "react";
import type { Activity } from "../../agent/transcript.ts";
import { Callout } from "../parts/callout.tsx";

export function RetryCountdown({ retry }: { retry: NonNullable<Activity["retry"]> }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((retry.since + retry.waitMs - Math.max(now, retry.since)) / 1000);
  return (
    <Callout tone="warning">
      <div role="status">{retry.reason}</div>
      <div role="timer">
        Trying again {seconds > 0 ? `in ${seconds} s` : "now"} · retry {retry.attempt}
      </div>
    </Callout>
  );
}
