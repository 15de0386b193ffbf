import type { Operator } from '@/lib/discovery/inventory';
import { readingOf } from '@/lib/logs/readings';
import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, isReady, podStart, titleOf } from '@/lib/snapshot/objects';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { foundValue } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { excerpt, listOf } from '@/lib/text/words';
import { complaintsOf, logEvidence, logsOf, needsOfOwn, persists } from '../complaints';
import { Link } from '../links';
import type { Model } from '../scene';
import type { PodCheck, PodOwner } from './site';

export function revisionOf({ metadata }: Pod): string | undefined {
  return (
    metadata.labels['pod-template-hash'] ??
    metadata.labels['controller-revision-hash'] ??
    metadata.ownerReferences[0]?.name
  );
}

/** Whether a pod's log ends with it waiting for a lock. Undefined where no log was read. */
export function waitsForLock(model: Model, operator: Operator, pod: Pod): boolean | undefined {
  const digests = model
    .shared(logsOf, operator)
    .flatMap((log) => (log.pod.metadata.name === pod.metadata.name ? (foundValue(log.read) ?? []) : []));
  return digests.some(({ entries }) => entries > 0)
    ? digests.some(({ election }) => election?.state === 'waiting')
    : undefined;
}

/** Some operators keep their standbys out of the Service on purpose. */
export function isStandby(model: Model, { operator }: Pick<PodOwner, 'operator'>, pod: Pod, siblings: Pod[]): boolean {
  if (!operator || pod.status.containerStatuses.some(({ state }) => !state.running)) return false;
  const readyTwins = siblings.filter((other) => isReady(other) && revisionOf(other) === revisionOf(pod));
  const twinLeads = readyTwins.some((twin) =>
    operator.locks.some((lock) => lock.pod?.metadata.name === twin.metadata.name),
  );
  return readyTwins.length > 0 && (waitsForLock(model, operator, pod) ?? twinLeads);
}

/** The last resort: a pod that is not ready, for no reason that the other checks know. */
export const notReady: PodCheck = (model, site, pod) => {
  const { owner, operator } = site;
  if (isReady(pod) || isStandby(model, site, pod, site.pods)) return [];
  const ready = conditionOf(pod, 'Ready');
  const [probe] = model.recentEvents(pod, /Unhealthy/);
  const unready = pod.status.containerStatuses.filter((status) => !status.ready).map(({ name }) => name);
  const state =
    pod.status.phase === 'Running'
      ? `runs but is not ready${unready.length > 0 ? ` (container ${listOf(unready)})` : ''}`
      : `is still ${pod.status.phase ?? 'Pending'}`;
  const complaints = (operator ? model.shared(complaintsOf, operator) : []).filter(
    (c) => c.pod.metadata.name === pod.metadata.name && persists(c),
  );
  const [loudest] = sortBy(
    complaints.filter(({ container }) => unready.includes(container)),
    ({ signature }) => !readingOf(signature.message),
    ({ signature }) => -signature.count,
  );
  const error = loudest?.signature.message;
  const reading = readingOf(error);
  const why = error
    ? `${reading ? `, probably because ${reading.why}` : ''}. It keeps logging: ${excerpt(error, 200)}`
    : probe
      ? `: ${excerpt(probe.message)}`
      : '';
  return [
    {
      code: 'workload/not-ready',
      summary: `A pod of ${titleOf(owner)} ${state}${why}.`,
      likely: model.lacksEvents,
      since: ready?.lastTransitionTime ?? podStart(pod),
      transient: true,
      evidence: [
        ready ? model.condition(pod, ready) : model.fact(pod, `phase: ${pod.status.phase}`),
        ...(probe ? [model.event(probe)] : []),
        ...(loudest ? [logEvidence(model, loudest)] : []),
      ],
      needs: [
        Link.leading(owner),
        Link.sight(Kinds.Node),
        Link.sight(Kinds.Lease, pod.metadata.namespace),
        Link.sight('log', pod.metadata.namespace),
        ...complaints.flatMap(({ signature }) => needsOfOwn(model, owner, signature.message)),
      ],
      fix: {
        summary: reading?.advice ?? 'Read its events and its log for what it is waiting for.',
        commands: [
          model.kubectl.on(pod, 'describe'),
          ...unready.slice(0, 1).map((name) => model.kubectl.logs(pod, name)),
        ],
      },
    },
  ];
};
