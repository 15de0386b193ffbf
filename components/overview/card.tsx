import { memo } from 'react';
import { Sparkline } from '@/components/charts/sparkline';
import { Link } from '@/components/ui/link';
import { StatusBadge, StatusMark } from '@/components/ui/status';
import type { Card } from '@/lib/pages/overview';
import type { Range } from '@/lib/pages/ranges';
import { SIGNAL_NAMES } from '@/lib/pages/tabs';
import { SIGNAL_TITLES } from '@/lib/report/status';
import { count } from '@/lib/text/words';

function CauseLine({ card: { cause, kinds } }: { card: Card }) {
  if (!cause) return <p className="truncate py-1 text-muted">{kinds.join(', ') || 'No custom resource kinds'}</p>;
  return (
    <p
      data-cause={cause.code}
      className="-mx-1.5 flex gap-1 rounded bg-(--tone-soft) px-1.5 py-1 font-medium text-(--tone)"
    >
      <span className="truncate">
        {cause.silenced && 'Silenced: '}
        {cause.faultOf === 'resource' && 'Resource: '}
        {cause.elsewhere ? `Caused by ${cause.elsewhere}` : cause.headline}
      </span>
      {cause.others > 0 && <span className="ml-auto shrink-0">+{cause.others} more</span>}
    </p>
  );
}

function Resources({ card: { resources, kinds } }: { card: Card }) {
  if (!resources) return <span>{kinds.length > 0 && 'Resources not read'}</span>;
  const { failing, unreconciled, total, complete, notUnderstood } = resources;
  if (total === 0) return <span>{complete ? 'No resources' : 'Resources not all read'}</span>;
  return (
    <span className={`truncate ${failing > 0 || unreconciled ? 'font-medium text-degraded' : ''}`}>
      {(unreconciled ?? failing).toLocaleString('en-US')} of {total.toLocaleString('en-US')}
      {!complete && '+'} {unreconciled ? 'not reconciled' : 'resources failing'}
      {notUnderstood && `, ${notUnderstood.toLocaleString('en-US')} not understood`}
    </span>
  );
}

/** Every line is one line, whatever it says, so that no change of status moves the cards around it. */
export const OperatorCard = memo(function OperatorCard({
  card,
  href,
  range,
}: {
  card: Card;
  href: string;
  range: Range;
}) {
  const { id, title, namespace, version, status, signals, restarts, sparkline } = card;
  return (
    <li
      data-operator={id}
      data-status={status}
      className="panel relative flex h-56 flex-col justify-between px-3 py-2 text-xs [contain-intrinsic-height:14rem] [content-visibility:auto] hover:border-rule has-focus-visible:outline-2 has-focus-visible:outline-accent"
    >
      <div>
        <div className="flex items-center justify-between gap-2">
          <h3 className="truncate text-sm font-semibold">
            <Link href={href} className="outline-none after:absolute after:inset-0">
              {title}
            </Link>
          </h3>
          <StatusBadge status={status} />
        </div>
        <p className="truncate font-mono text-muted">{[namespace, version].filter(Boolean).join(' · ')}</p>
      </div>
      <CauseLine card={card} />
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 leading-[1.125rem]">
        {SIGNAL_NAMES.map((name) => {
          const { status: own, settling, summary } = signals[name];
          return (
            <div key={name} data-signal={name} data-status={own} className="contents">
              <dt className={own === 'none' ? 'text-muted' : undefined}>
                <StatusMark status={own} settling={settling} /> {SIGNAL_TITLES[name]}
              </dt>
              <dd className={`truncate ${own === 'healthy' ? 'text-muted' : 'text-(--tone)'}`}>{summary}</dd>
            </div>
          );
        })}
      </dl>
      <div className="flex items-center gap-2 border-t border-line pt-1.5 whitespace-nowrap text-muted tabular-nums">
        <Resources card={card} />
        <span className="ml-auto">{restarts !== undefined && count(restarts, 'restart')}</span>
        <Sparkline counts={sparkline} range={range} />
      </div>
    </li>
  );
});
