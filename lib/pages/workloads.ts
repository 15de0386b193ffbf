import type { Operator } from '@/lib/discovery/inventory';
import { livenessOf } from '@/lib/model/leases/liveness';
import type { Model } from '@/lib/model/model';
import { containersOf, isReady, keyOf, podStart, replicasOf, statusesOf, titleOf } from '@/lib/snapshot/objects';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { sortBy } from '@/lib/text/collections';

const MAX_PODS = 30;

function podRow(pod: Pod, operator: Operator) {
  return {
    name: pod.metadata.name,
    phase: pod.metadata.deletionTimestamp ? 'Terminating' : (pod.status.phase ?? 'Pending'),
    node: pod.spec.nodeName,
    started: podStart(pod),
    leads: operator.locks.some((lock) => lock.pod === pod),
    containers: statusesOf(pod).map(({ name, ready, restartCount = 0, state, lastState: { terminated: last } }) => ({
      name,
      isWell: Boolean(ready) || state.terminated?.exitCode === 0,
      state: state.waiting?.reason ?? state.terminated?.reason ?? (ready ? 'Ready' : 'Not ready'),
      restarts: restartCount,
      memoryLimit: containersOf(pod).find((container) => container.name === name)?.resources.limits.memory,
      lastExit: last && { reason: last.reason, code: last.exitCode, at: last.finishedAt },
    })),
  };
}

export function workloadsOf(model: Model, operator: Operator) {
  return operator.workloads.map((workload) => {
    const { items, unread } = model.listPods(workload);
    return {
      title: titleOf(workload),
      ...replicasOf(workload),
      images: workload.spec.template.spec.containers.map(({ image }) => image),
      unread,
      podCount: items.length,
      pods: sortBy(items, isReady)
        .slice(0, MAX_PODS)
        .map((pod) => podRow(pod, operator)),
    };
  });
}

export function locksOf(model: Model, operator: Operator) {
  return operator.locks.map((lock) => ({
    key: keyOf(lock.object),
    title: titleOf(lock.object),
    state: livenessOf(model, lock).state,
    holder: lock.holder,
    pod: lock.pod?.metadata.name,
    acquired: lock.record?.acquireTime,
    renewed: lock.record?.renewTime,
    seconds: lock.record?.leaseDurationSeconds,
    transitions: lock.record?.leaseTransitions,
  }));
}
