import type { CodeEntry } from '../finding';

export const leaseCodes = {
  'lease/expired': {
    title: 'The leader lock is not renewed',
    meaning: 'The holder of a leader lock has stopped renewing it, and no replica has taken over.',
    impact: 'The operator has no leader and does no work, though its pods may be Ready.',
    decided:
      "The lock is watched for a change, as a candidate would, since its renewTime is the holder's clock. From one reading the finding is only likely, and allows a minute of skew.",
    fix: 'Read the log for why it does not campaign, then restart the workload. The lock needs no change.',
  },
  'lease/no-leader': {
    title: 'Nobody holds the leader lock',
    meaning: 'The lock was released, and no replica has taken it, which a candidate would do at once.',
    impact: 'The operator does no work.',
    decided:
      'The holder has been empty for longer than the grace. Empty locks beside live ones are left over from a feature that was turned off, and are not counted.',
    fix: 'Read the log for why it does not campaign, then restart the workload.',
  },
  'lease/held-by-dead-pod': {
    title: 'A dead pod holds a leader-for-life lock',
    meaning:
      'This kind of lock is freed only when its pod object is deleted, and an evicted or stranded pod stays in place.',
    impact: 'The new pod is Ready and waits for ever.',
    decided: "The lock ConfigMap's only owner is a pod that has failed, is stuck terminating, or is gone.",
    fix: 'Delete the lock, which holds no data.',
  },
  'lease/held-by-another': {
    title: 'Another operator leads in its name',
    meaning:
      'Two operators, or two installations of one, use the same lock or the same kopf peering. Only one of them runs.',
    impact:
      'The other is Ready and does no work. If the holder watches the same kinds and namespaces, nothing is lost, and this is only information.',
    decided:
      'The log of every replica ends with it waiting, and the lock that it names is renewed by a pod of another operator. For kopf, every replica has logged that it pauses for a peer.',
    fix: 'Give each its own lock name, lock namespace or peering.',
  },
  'lease/rollout-deadlock': {
    title: 'A rollout waits on its own old leader',
    meaning: 'The new pod is not ready until it leads, and the old leader is not stopped until the new pod is ready.',
    impact: 'The old version keeps working, and the new one never arrives.',
    decided:
      'The holder is of the old revision, and the log of an unready pod of the new one ends waiting for the lock.',
    fix: 'Use the Recreate strategy, or make readiness independent of leading.',
  },
  'lease/forbidden': {
    title: 'The operator may not use its lock',
    meaning: "RBAC, or a managed platform, refuses the operator's account its leader lock.",
    impact: 'The operator never becomes leader and does no work, while its pod looks healthy.',
    decided:
      'The log names the account, verb and resource, and the bound roles are checked to see that it is still so.',
    fix: "Add the rule. Where the platform protects the namespace, move the lock to the operator's own.",
  },
  'lease/cannot-acquire': {
    title: 'The operator cannot reach its lock',
    meaning: 'Reads or writes of the lock keep failing, for a reason other than RBAC.',
    impact: 'No replica becomes leader.',
    decided: "The error repeats in the log, and none of the workload's locks is being renewed.",
    fix: "Check the pod's way to the API server, and the health of the control plane.",
  },
  'lease/lost': {
    title: 'The operator lost its lease and exited',
    meaning: 'A renewal missed its deadline, and the process ended itself so that two leaders could not run.',
    impact: 'Work pauses for a restart. The cause is mostly the control plane or the network, and not the operator.',
    decided:
      'From the log of the previous run, since the lock looks healthy afterwards. It is a warning for 15 minutes, or while the container loops.',
    fix: 'Check the API server and etcd at that time. A longer lease duration rides out short outages.',
  },
  'lease/flapping': {
    title: 'Leadership keeps changing hands',
    meaning: 'The lock passes from one holder to the next again and again.',
    impact: 'Each new leader fills its caches afresh, so little gets done.',
    decided:
      'Five handovers were seen in ten minutes. Without watching, it is likely if the count of transitions implies such a rate and the last is recent.',
    fix: 'Find why renewals are late: a slow API server, a throttled CPU, or restarts.',
  },
} satisfies Record<string, CodeEntry>;
