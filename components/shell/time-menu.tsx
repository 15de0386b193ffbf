'use client';

import { History } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useHere } from '@/components/live/url-state';
import { Menu } from '@/components/ui/menu';
import { formatTime } from '@/lib/text/time';
import { useFrame } from './frame';

/** How fresh the picture is, and the way to another moment. */
export function TimeMenu({ isLost }: { isLost: boolean }) {
  const { cluster, asOf, stale, at } = useFrame();
  const router = useRouter();
  const here = useHere();
  const word = at ? 'Past' : cluster.source !== 'live' ? 'Recorded' : stale || isLost ? 'Stale' : 'Live';
  const label = (
    <>
      <History />
      <span className="font-medium">{word}</span>
      <time dateTime={at ?? asOf} className="hidden text-muted tabular-nums sm:inline">
        {formatTime(at ?? asOf).slice(word === 'Live' ? 11 : 0)}
      </time>
    </>
  );
  return (
    <Menu label={label}>
      <form className="flex items-end gap-2 p-2" action={(form) => router.push(here({ at: `${form.get('at')}Z` }))}>
        <label className="grid min-w-0 flex-1 gap-1 text-xs text-muted">
          Show this page at (UTC)
          <input name="at" type="datetime-local" step={1} required className="control min-w-0 text-ink" />
        </label>
        <button type="submit" className="control">
          Go
        </button>
      </form>
    </Menu>
  );
}
