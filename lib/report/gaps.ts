import type { Outcome } from '@/lib/checks/run';
import { describeRequest } from '@/lib/snapshot/requests';
import type { Unread } from '@/lib/snapshot/snapshot';
import type { View } from '@/lib/snapshot/view';
import { groupBy, present, sortBy } from '@/lib/text/collections';
import { capitalise, listOf } from '@/lib/text/words';
import { chartValueFor } from './rbac';
import type { Gap } from './schema';

const MOST_TELLING_FIRST: Gap['state'][] = ['forbidden', 'failed', 'not-collected'];

function whyOf({ state, detail }: Unread, { snapshot }: View): string {
  if (state === 'forbidden') return 'Forbidden: these credentials may not read it.';
  if (state === 'failed') return `The read failed: ${detail}.`;
  if (detail) return `${capitalise(detail)}.`;
  return snapshot.cluster.source === 'live' ? 'Not read yet.' : 'Not collected in this dump.';
}

/** What the checks asked for and did not get: one gap for each thing and reason, however many namespaces. */
function unreadWants(view: View): Gap[] {
  const described = [...view.gaps.values()].map(({ request, unread }) => ({
    ...describeRequest(request),
    request,
    unread,
  }));
  return [...groupBy(described, ({ what, unread }) => `${what} ${unread.state}`).values()].map((same) => {
    const [{ what, permission, unread }] = same;
    const places = same.map(({ where }) => where);
    return {
      what: places.every(present) ? `${what} in ${listOf(places.sort())}` : what,
      why: whyOf(unread, view),
      permission: unread.state === 'forbidden' ? permission : undefined,
      chartValue: unread.state === 'forbidden' ? chartValueFor(same.map(({ request }) => request)) : undefined,
      state: unread.state,
    };
  });
}

export function gapsOf(view: View, crashes: Outcome['crashes']): Gap[] {
  const broken = [
    ...view.snapshot.problems,
    ...[...crashes].map(([signal, error]) => ({
      what: `the ${signal} checks`,
      why: `A check failed, which is a bug in opvitals: ${error}`,
    })),
  ];
  return sortBy(
    [...unreadWants(view), ...broken.map((gap): Gap => ({ ...gap, state: 'failed' }))],
    ({ state }) => MOST_TELLING_FIRST.indexOf(state),
    ({ what }) => what,
  );
}
