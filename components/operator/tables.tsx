'use client';

import { Ago } from '@/components/shell/frame';
import { Empty, Table, Unread } from '@/components/ui/blocks';
import { StatusText, Tag, type Tone } from '@/components/ui/status';
import type { Details } from '@/lib/pages/operator';
import { printable } from '@/lib/text/words';

const LOCK_STATES: Record<Details['lease'][number]['state'], [Tone, string]> = {
  live: ['healthy', 'Renewed'],
  'for-life': ['info', 'Held for life'],
  released: ['none', 'Released'],
  unwatched: ['unknown', 'Cannot be watched'],
  'in-doubt': ['unknown', 'Looks old'],
  late: ['unknown', 'Late'],
  expired: ['degraded', 'Expired'],
};

export function Locks({ locks }: { locks: Details['lease'] }) {
  return (
    <Table label="Leader locks" columns={['Lock', 'State', 'Holder', 'Renewed', 'Acquired', 'Duration', 'Transitions']}>
      {locks.map(({ key, title, state, holder, pod, renewed, acquired, seconds, transitions }) => (
        <tr key={key}>
          <td className="font-mono text-xs">{title}</td>
          <td>
            <StatusText status={LOCK_STATES[state][0]}>{LOCK_STATES[state][1]}</StatusText>
          </td>
          <td className="font-mono text-xs">
            {pod ?? holder} {holder && !pod && <Tag>no such pod seen</Tag>}
          </td>
          <td>
            <Ago time={renewed} />
          </td>
          <td>
            <Ago time={acquired} />
          </td>
          <td>{seconds && `${seconds}s`}</td>
          <td>{transitions}</td>
        </tr>
      ))}
    </Table>
  );
}

export function Events({ events, unread }: Details['events']) {
  return (
    <>
      {unread && <Unread what="events" why={unread} />}
      {events.length === 0 && !unread && <Empty>No Warning event is on record for this operator's objects.</Empty>}
      {events.length > 0 && (
        <Table label="Warning events" columns={['Last seen', 'Times', 'Reason', 'Object', 'Message']}>
          {events.map(({ key, at, count, reason, about, message = '' }) => (
            <tr key={key}>
              <td>
                <Ago time={at} />
              </td>
              <td>{count}</td>
              <td className="font-medium">{reason}</td>
              <td className="min-w-48 font-mono text-xs wrap-anywhere">{about}</td>
              <td className="min-w-80 wrap-anywhere">{printable(message)}</td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}
