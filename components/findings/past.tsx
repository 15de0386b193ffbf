'use client';

import { useFrame } from '@/components/shell/frame';
import { Notice } from '@/components/ui/blocks';
import { Link } from '@/components/ui/link';
import { StatusMark, toneOf } from '@/components/ui/status';
import { describeStretch, lastMomentOf, type Outcome } from '@/lib/report/pages/past';
import type { Episode } from '@/lib/report/timeline';
import { urls } from '@/lib/report/urls';
import { formatTime } from '@/lib/text/time';
import { Headline } from './cause-list';
import { FindingDetail } from './finding-detail';

const TONES = { healed: 'info', ongoing: 'degraded', 'never-seen': 'unknown' } as const;

/** What became of the fault that a link was made for, with its old evidence. */
export function OutcomeNotice({ outcome }: { outcome?: Outcome }) {
  if (!outcome) return null;
  const { state, sentence, episode } = outcome;
  return (
    <div className="space-y-2">
      <Notice tone={TONES[state]} title={sentence}>
        {state === 'never-seen' &&
          'It may have healed before this instance was watching, or on a day that is no longer kept.'}
      </Notice>
      {episode && (
        <section aria-label="As it was" className="panel space-y-2 border-dashed border-rule p-3">
          <h2 className="eyebrow">As it was</h2>
          <Headline finding={episode.finding} />
          <FindingDetail finding={episode.finding} then={lastMomentOf(episode)} />
        </section>
      )}
    </div>
  );
}

export function EpisodeList({ episodes }: { episodes: Episode[] }) {
  const { cluster, asOf } = useFrame();
  return (
    <ul className="panel divide-y divide-line">
      {episodes.map((episode) => {
        const { finding, from, to } = episode;
        return (
          <li key={`${finding.id} ${from}`} className="flex flex-wrap items-baseline gap-x-2 px-3 py-1.5">
            <StatusMark status={toneOf(finding)} />
            <Link href={urls.finding(cluster.id, finding, to && lastMomentOf(episode))}>{finding.title}</Link>
            <span className="flex-1 basis-32 truncate font-mono text-xs text-muted">
              {finding.operator ?? finding.object.name}
            </span>
            <span className="text-xs text-muted tabular-nums">
              {to ? describeStretch(from, to, asOf) : `since ${formatTime(from)}`}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
