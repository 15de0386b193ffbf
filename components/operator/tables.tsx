'use client';

import { Ago } from '@/components/shell/frame';
import { Empty, Facts, Table, UNREAD_WORDS, Unread } from '@/components/ui/blocks';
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

const RESOURCE_STATES: Record<Details['reconcile']['rows'][number]['state'], [Tone, string]> = {
  ok: ['healthy', 'OK'],
  paused: ['info', 'Paused'],
  progressing: ['unknown', 'Progressing'],
  unknown: ['unknown', 'Unknown'],
  failing: ['degraded', 'Failing'],
  behind: ['degraded', 'Behind'],
  deleting: ['degraded', 'Deleting'],
  untouched: ['degraded', 'Never touched'],
  ignored: ['degraded', 'Ignored'],
};

export function Resources({ scope: { namespaces, source }, kinds, rows, total }: Details['reconcile']) {
  const watched = Array.isArray(namespaces) ? namespaces.join(', ') : 'Every namespace';
  const facts = {
    Watches: namespaces === 'unknown' ? 'Not known' : `${watched}, going by ${source}`,
    Kinds: kinds
      .map(({ kind, count, unread }) => `${kind} (${unread ? UNREAD_WORDS[unread.state].toLowerCase() : count})`)
      .join(', '),
  };
  const unread = kinds.find((kind) => kind.unread)?.unread;
  return (
    <>
      <Facts facts={facts} />
      {unread && <Unread what="some of its kinds" why={unread} />}
      {total === 0 && !unread && <Empty>It has no custom resources.</Empty>}
      {total > 0 && (
        <Table label="Custom resources" columns={['Kind', 'Name', 'State', 'Detail', 'Since']}>
          {rows.map(({ key, kind, namespace, name, state, detail, since }) => (
            <tr key={key}>
              <td>{kind}</td>
              <td className="font-mono text-xs">{[namespace, name].filter(Boolean).join('/')}</td>
              <td>
                <StatusText status={RESOURCE_STATES[state][0]}>{RESOURCE_STATES[state][1]}</StatusText>
              </td>
              <td className="min-w-64 wrap-anywhere">{printable(detail)}</td>
              <td>
                <Ago time={since} />
              </td>
            </tr>
          ))}
        </Table>
      )}
      {total > rows.length && (
        <p className="text-xs text-muted">
          {rows.length} of {total.toLocaleString('en-US')} are listed, those in trouble first.
        </p>
      )}
    </>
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
