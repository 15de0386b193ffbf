export const LOCK = 'widgets/widget-operator-lock';
export const LOCK_ERROR = `error retrieving resource lock ${LOCK}`;

export const renewed = (f, ago) => Object.assign(f.lease.spec, { renewTime: f.ago(ago) });

/** The Lease has been watched for an hour. `seen` is laid over what was observed. */
export function watched(f, seen) {
  f.observations = { locks: { [`Lease/${LOCK}`]: { firstSeen: f.ago('1h'), handovers: [], ...seen } } };
}

/** The container ended `minutes` ago after logging these lines, and runs again. `operator` is what `f.operator` returns. */
export function exitsWith(f, lines, { exitCode = 1, minutes = 4, operator: { pod, status } = f } = {}) {
  const ended = f.ago(`${minutes * 60}s`);
  Object.assign(status, {
    restartCount: 1,
    state: { running: { startedAt: ended } },
    lastState: { terminated: { exitCode, startedAt: f.ago('5h'), finishedAt: ended } },
  });
  for (const [index, line] of lines.entries())
    f.log(line, { pod, previous: true, ago: `${minutes * 60 + 10 - index}s` });
}

export const leaseRefusal = (account, namespace, tail = '') =>
  `E0101 10:00:00.000000       1 leaderelection.go:330] error retrieving resource lock ${namespace}/${account}-lock: leases.coordination.k8s.io "${account}-lock" is forbidden: User "system:serviceaccount:widgets:${account}" cannot get resource "leases" in API group "coordination.k8s.io" in the namespace "${namespace}"${tail}`;
