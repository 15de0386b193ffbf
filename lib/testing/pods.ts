export const LIVENESS_FAILED = 'Liveness probe failed: HTTP probe failed with statuscode: 500';
export const POD_SECURITY = 'pods "x" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true';
/** What fires with any fault that leaves the operator no ready pod. */
export const WEBHOOK_DOWN = ['service/no-ready-pod', 'webhook/no-ready-endpoint'];
export const CRASH_LOOP = ['workload/crash-loop', ...WEBHOOK_DOWN];
export const OOM_KILLED = { reason: 'OOMKilled', exitCode: 137 };

export const klogError = (text) => `E0101 10:00:00.000000       1 main.go:87] ${text}`;
export const zapError = (msg, error) => JSON.stringify({ level: 'error', msg, error });

/** The times of an event that is no longer fresh, and has not yet expired. */
export const oldEvent = (f) => ({ firstTimestamp: f.ago('51m'), lastTimestamp: f.ago('49m') });

export const waiting = (reason, message) => (f) => {
  f.pod.status.phase = 'Pending';
  f.down({ state: { waiting: { reason, message } } });
};

export const crashesWith =
  (...lines) =>
  (f) => {
    f.crashLoop();
    for (const [index, line] of lines.entries()) f.log(line, { previous: true, ago: `${90 - index}s` });
  };

/** The container runs again since `ago`, after a run of 20 seconds. */
export const restarted = (f, restartCount, ago, terminated = {}) =>
  Object.assign(f.status, {
    restartCount,
    state: { running: { startedAt: f.ago(ago) } },
    lastState: { terminated: { exitCode: 1, startedAt: f.ago(`${ago}20s`), finishedAt: f.ago(ago), ...terminated } },
  });

export const podsRefused = (message) => (f) => {
  f.down();
  f.remove(f.pod);
  f.deployment.status.conditions = [
    { type: 'ReplicaFailure', status: 'True', message, lastTransitionTime: f.ago('10m') },
  ];
};

/** Another pod of the operator. `suffix` is `<template hash>-<random part>`. */
export function addReplica(f, suffix, status = {}) {
  const pod = structuredClone(f.pod);
  Object.assign(pod.metadata, { name: `widget-operator-${suffix}`, uid: `uid-${suffix}` });
  pod.metadata.labels['pod-template-hash'] = suffix.split('-')[0];
  Object.assign(pod.status, status);
  f.objects.push(pod);
  return pod;
}

export function addLostNode(f, name, status = 'Unknown') {
  const message = 'Kubelet stopped posting node status.';
  const conditions = [{ type: 'Ready', status, message, lastTransitionTime: f.ago('9m') }];
  return f.add('v1/Node', undefined, name, { status: { conditions } });
}

/** Turns the operator's Deployment into a StatefulSet, whose one pod is `widget-operator-0`. */
export function asStatefulSet(f, status = { currentRevision: 'r1', updateRevision: 'r1' }) {
  f.deployment.kind = 'StatefulSet';
  Object.assign(f.deployment.status, status);
  Object.assign(f.pod.metadata, {
    name: 'widget-operator-0',
    labels: { app: 'widget-operator', 'controller-revision-hash': status.updateRevision },
    ownerReferences: [{ kind: 'StatefulSet', name: 'widget-operator' }],
  });
  f.slice.endpoints[0].targetRef.name = 'widget-operator-0';
  f.lease.spec.holderIdentity = 'widget-operator-0_1';
}

/** Makes the resource unready, and the owner of this object. */
function addPart(f, type, name, fields) {
  const { apiVersion, kind, metadata } = f.resource;
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  f.resource.status.conditions = [
    { type: 'Ready', status: 'False', reason: 'Failed', lastTransitionTime: f.ago('1h') },
  ];
  return f.add(type, 'widgets', name, { metadata: { ownerReferences }, ...fields });
}

function addPodOf(f, owner, name, labels, spec, status) {
  return f.add('v1/Pod', 'widgets', name, {
    metadata: { labels, ownerReferences: [{ kind: owner.kind, name: owner.metadata.name, uid: owner.metadata.uid }] },
    spec: { nodeName: 'node-1', ...spec },
    status: { conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: f.ago('1h') }], ...status },
  });
}

/** Makes the resource unready, and the owner of a StatefulSet whose unready pod mounts a claim at /data. */
export function addDatabase(f, podStatus) {
  const labels = { app: 'first-db' };
  const spec = {
    containers: [{ name: 'db', image: 'example.com/db:1', volumeMounts: [{ name: 'data', mountPath: '/data' }] }],
    volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data-first-db-0' } }],
  };
  const set = addPart(f, 'apps/v1/StatefulSet', 'first-db', {
    spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    status: { observedGeneration: 1, replicas: 1, readyReplicas: 0 },
  });
  const claim = f.add('v1/PersistentVolumeClaim', 'widgets', 'data-first-db-0', {
    spec: { resources: { requests: { storage: '8Gi' } } },
    status: { phase: 'Bound' },
  });
  return { set, claim, pod: addPodOf(f, set, 'first-db-0', labels, spec, podStatus) };
}

/** Makes the resource unready, and the owner of a Job whose one pod has ended like this. */
export function addJob(f, terminated) {
  const spec = { containers: [{ name: 'migrate', image: 'example.com/db:1' }] };
  const hasFailed = terminated.exitCode !== 0;
  const outcome = hasFailed ? { type: 'Failed', reason: 'BackoffLimitExceeded' } : { type: 'Complete' };
  const job = addPart(f, 'batch/v1/Job', 'first-migrate', {
    spec: { template: { spec } },
    status: { conditions: [{ ...outcome, status: 'True', lastTransitionTime: f.ago('1h') }] },
  });
  const state = { terminated: { startedAt: f.ago('61m'), finishedAt: f.ago('1h'), ...terminated } };
  const pod = addPodOf(f, job, 'first-migrate-b2c4d', { 'job-name': 'first-migrate' }, spec, {
    phase: hasFailed ? 'Failed' : 'Succeeded',
    containerStatuses: [{ name: 'migrate', ready: false, restartCount: 0, state }],
  });
  return { job, pod };
}
