'use client';

import { Ago, OperatorLink, useFrame } from '@/components/shell/frame';
import { Table } from '@/components/ui/blocks';
import { StatusMark, Tag } from '@/components/ui/status';
import type { Lifetime } from '@/lib/pages/certificates';
import { DAY, formatTime, HOUR, toMs } from '@/lib/text/time';
import { extentOf, positionOf } from './lanes';

const YEAR = 365 * DAY;
const MARKS: [number, string][] = [
  [-YEAR, '−1y'],
  [-30 * DAY, '−30d'],
  [-DAY, '−1d'],
  [0, 'now'],
  [DAY, '1d'],
  [30 * DAY, '30d'],
  [YEAR, '1y'],
];

/** Lifetimes run from hours to decades, so the scale is logarithmic on both sides of now. */
const warp = (offset: number) => Math.asinh(offset / (6 * HOUR));
const SCALE = { from: warp(-3 * YEAR), to: warp(12 * YEAR) };
const placeOf = (offset: number) => positionOf(SCALE, warp(offset));

export function LifetimeBar({
  lifetime: { notBefore, notAfter, renewAt, status },
  now,
}: {
  lifetime: Pick<Lifetime, 'notBefore' | 'notAfter' | 'renewAt' | 'status'>;
  now: number;
}) {
  const extent = extentOf(SCALE, { from: warp(notBefore - now), to: warp(notAfter - now) });
  const label = `Valid from ${formatTime(notBefore)} to ${formatTime(notAfter)}; due for renewal at ${formatTime(renewAt)}`;
  return (
    <svg role="img" aria-label={label} data-status={status} className="inline h-5 w-full align-middle">
      <title>{label}</title>
      {MARKS.map(([offset]) => (
        <rect key={offset} x={placeOf(offset)} width="1" height="100%" className="fill-line" />
      ))}
      <rect {...extent} y="30%" height="40%" rx="3" className={status === 'healthy' ? 'fill-rule' : 'fill-(--tone)'} />
      <rect x={placeOf(0)} width="1.5" height="100%" className="fill-accent" />
      <circle cx={placeOf(renewAt - now)} cy="50%" r="3" className="fill-surface stroke-ink" />
    </svg>
  );
}

/** The first row of a table whose fourth column holds the bars. */
export function LifetimeScale() {
  return (
    <tr>
      <td colSpan={3} className="text-xs text-muted">
        The scale is logarithmic around now. A ring marks when renewal is due.
      </td>
      <td className="w-3/10 min-w-80">
        <svg
          role="img"
          aria-label="From three years ago to twelve years ahead"
          className="inline h-4 w-full fill-muted align-middle text-[0.6875rem]"
        >
          {MARKS.map(([offset, label]) => (
            <text key={offset} x={placeOf(offset)} y="80%" textAnchor="middle">
              {label}
            </text>
          ))}
        </svg>
      </td>
    </tr>
  );
}

/** Every lifetime on one timeline. */
export function Lifetimes({ lifetimes, withOperator }: { lifetimes: Lifetime[]; withOperator?: boolean }) {
  const now = toMs(useFrame().asOf);
  const columns = ['Certificate', 'State', 'Expires', 'Lifetime'];
  return (
    <Table label="Certificate lifetimes" columns={columns}>
      <LifetimeScale />
      {lifetimes.map((lifetime) => {
        const { operator, fingerprint, name, isCa, places, issuer, status, verdict, notAfter, renewedBy } = lifetime;
        return (
          <tr key={operator + fingerprint}>
            <td className="w-1/2 min-w-80 text-xs wrap-anywhere">
              <p className="flex flex-wrap items-baseline gap-x-2 leading-5">
                <span className="font-mono font-medium">{name}</span> {isCa && <Tag>CA</Tag>}
                {withOperator && <OperatorLink id={operator} query={{ tab: 'certificates' }} />}
              </p>
              <p className="text-muted">{places.join('; ')}</p>
              <p className="text-muted">
                <Fingerprint value={fingerprint} />, issued by {issuer || 'an unnamed issuer'}
                {renewedBy && `, renewed by ${renewedBy}`}
              </p>
            </td>
            <td className="min-w-40 text-xs">
              <StatusMark status={status} /> {verdict}
            </td>
            <td className="text-xs">
              <Ago time={notAfter} />
            </td>
            <td>
              <LifetimeBar lifetime={lifetime} now={now} />
            </td>
          </tr>
        );
      })}
    </Table>
  );
}

/** As much of a SHA-256 fingerprint as evidence quotes. */
export function Fingerprint({ value }: { value: string }) {
  return <code title={value}>{value.slice(0, 23)}…</code>;
}
