import { Link } from '@/lib/checks/links';
import { type Model, whyUnread } from '@/lib/checks/scene';
import { KNOWN_KINDS } from '@/lib/snapshot/kinds';
import { describeRequest, type ReadRequest } from '@/lib/snapshot/requests';
import { uniqueBy } from '@/lib/text/collections';
import type { Fault } from './fault';

function linksHiddenBy(request: ReadRequest): Link[] {
  if (request.type !== 'objects' && request.type !== 'log') return [];
  const source =
    request.type === 'log' ? 'log' : KNOWN_KINDS.includes(request.kind) ? request.kind : 'custom resources';
  return [Link.sight(source), Link.sight(source, request.namespace)];
}

/**
 * A fault with no known cause is the root only if we could look for one. Where that look was refused or failed, it is
 * `likely`, and says what to read next. What a dump leaves out does not count: every dump leaves out something.
 */
export function markBlindSpots({ view }: Model, faults: Fault[]): void {
  const gaps = [...view.gaps.values()].filter(({ unread }) => unread.state !== 'not-collected');
  const hidden = new Map(gaps.flatMap((gap) => linksHiddenBy(gap.request).map((link) => [link, gap] as const)));
  for (const fault of faults) {
    const spots = fault.causes.length > 0 ? [] : (fault.needs ?? []).flatMap((link) => hidden.get(link) ?? []);
    const evidence = spots.map(({ request, unread }) => {
      const { what, permission } = describeRequest(request);
      return { source: 'Not read', text: `A deeper cause may show in ${what}: ${whyUnread(unread, permission)}.` };
    });
    fault.likely ||= spots.length > 0;
    fault.evidence = [...fault.evidence, ...uniqueBy(evidence, ({ text }) => text)];
  }
}
