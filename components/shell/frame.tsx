'use client';

import { createContext, use } from 'react';
import { Link } from '@/components/ui/link';
import type { Frame, PageQuery } from '@/lib/pages/moment';
import { urls } from '@/lib/report/urls';
import { formatDuration, formatTime, toIso, toMs } from '@/lib/text/time';

export const FrameContext = createContext<Frame | undefined>(undefined);

/** The past moment that a page shows, which its links keep. */
export function pinnedTime({ pin }: Frame): string | undefined {
  return pin?.state === 'seen' ? pin.at : undefined;
}

export function useFrame(): Frame & { at?: string } {
  const frame = use(FrameContext);
  if (!frame) throw new Error('This component belongs inside a ClusterShell.');
  return { ...frame, at: pinnedTime(frame) };
}

/** Counted from the moment shown and not by the browser's clock, so that it holds for a dump and for the past. */
export function Ago({ time }: { time: string | number | undefined }) {
  const { asOf } = useFrame();
  const ms = typeof time === 'number' ? time : toMs(time);
  if (Number.isNaN(ms)) return <span className="text-muted">–</span>;
  const age = toMs(asOf) - ms;
  return (
    <time dateTime={toIso(ms)} title={formatTime(ms)} className="whitespace-nowrap">
      {age < -5000 ? `in ${formatDuration(age)}` : `${formatDuration(Math.max(age, 0))} ago`}
    </time>
  );
}

export function OperatorLink({ id, query }: { id: string; query?: PageQuery }) {
  const { cluster, at } = useFrame();
  return <Link href={urls.operator(cluster.id, id, { at, ...query })}>{id}</Link>;
}
