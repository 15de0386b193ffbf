import type { Operator } from '@/lib/discovery/inventory';
import { isSidecar } from '@/lib/discovery/names';
import type { LogDigest } from '@/lib/logs/digest';
import { spanReadMs } from '@/lib/logs/span';
import { isActive, isReady, statusesOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { ContainerStatus, Pod } from '@/lib/snapshot/schemas/workloads';
import { foundValue, type Read } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { MINUTE, toMs } from '@/lib/text/time';
import { type Model, once } from '../model';
import { ENTRIES_OF_BUSY_LOG, GRACES_OF_LOG, MAX_PODS_READ, SHORTEST_LOG_MS } from '../thresholds';
import { crashOf } from './crashes';
import { type PodOwner, podOwnerOf, revisionOf } from './owners';

export interface ContainerLog {
  owner: KubeObject;
  pod: Pod;
  status: ContainerStatus;
  read: Read<LogDigest>;
}

/** The leader's log first, then those of pods in trouble. */
export const logsOfOwner = once((model, { owner, operator, pods }: PodOwner): ContainerLog[] => {
  const leaders = operator?.locks.map(({ pod }) => pod?.metadata.name) ?? [];
  const mostTelling = sortBy(
    pods.filter(isActive),
    (pod) => !leaders.includes(pod.metadata.name),
    (pod) => statusesOf(pod).every(({ ready }) => ready),
  );
  return mostTelling.slice(0, MAX_PODS_READ).flatMap((pod) =>
    statusesOf(pod)
      .filter((status) => (status.state.running && !isSidecar(status.name)) || crashOf(model, status))
      .map((status) => ({ owner, pod, status, read: model.log(pod, status.name) })),
  );
});

export function logsOf(model: Model, operator: Operator): ContainerLog[] {
  return operator.workloads.flatMap((workload) => logsOfOwner(model, podOwnerOf(model, workload)));
}

/** How long a stretch of a running container's log was read. Undefined if that is all of it, or it has no times. */
export function partReadMs({ status, read }: ContainerLog): number | undefined {
  const digest = foundValue(read);
  if (!digest || !status.state.running) return undefined;
  const lacksStart =
    digest.entries >= ENTRIES_OF_BUSY_LOG && toMs(digest.from) - toMs(status.state.running.startedAt) > MINUTE;
  return digest.isCut || digest.skippedMs || lacksStart ? spanReadMs(digest) : undefined;
}

/** How much of a log it takes to say that nothing keeps failing in it. */
export function logNeededMs({ settings }: Model): number {
  return Math.max(GRACES_OF_LOG * settings.graceMs, SHORTEST_LOG_MS);
}

/** Whether a pod's log ends with it waiting for a Lease. Undefined where no log was read. */
export function waitsForLease(model: Model, podOwner: PodOwner, pod: Pod): boolean | undefined {
  const digests = logsOfOwner(model, podOwner).flatMap((log) => (log.pod === pod && foundValue(log.read)) || []);
  return digests.some(({ entries }) => entries > 0)
    ? digests.some(({ election }) => election?.state === 'waiting')
    : undefined;
}

/** Some operators keep their standbys out of the Service on purpose. */
export function isStandby(model: Model, podOwner: PodOwner, pod: Pod): boolean {
  const { operator, pods } = podOwner;
  if (!operator || pod.status.containerStatuses.some(({ state }) => !state.running)) return false;
  const readyPeers = pods.filter((other) => isReady(other) && revisionOf(other) === revisionOf(pod));
  const peerLeads = readyPeers.some((peer) =>
    operator.locks.some((lock) => lock.pod?.metadata.name === peer.metadata.name),
  );
  return readyPeers.length > 0 && (waitsForLease(model, podOwner, pod) ?? peerLeads);
}

/** Whether an operator's logs show it waiting for a Lease, and nowhere leading. */
export function onlyWaitsForLease(model: Model, operator: Operator): boolean {
  const states = logsOf(model, operator).map(({ read }) => foundValue(read)?.election?.state);
  return states.includes('waiting') && !states.includes('leading');
}
