import { isRecord } from '@/lib/text/collections';
import { SECOND, toMs } from '@/lib/text/time';
import type { KubeObject } from './schemas/common';
import { type Lease, lease } from './schemas/workloads';

export type LockRecord = Lease['spec'];

const LEADER_ANNOTATION = 'control-plane.alpha.kubernetes.io/leader';

/** The election record in a Lease, or in the annotation of a ConfigMap or Endpoints lock. */
export function lockRecordOf(object: KubeObject): LockRecord | undefined {
  if (object.kind === 'Lease') return (object as Lease).spec;
  const annotation = object.metadata.annotations[LEADER_ANNOTATION];
  if (!annotation) return undefined;
  try {
    const record: unknown = JSON.parse(annotation);
    return isRecord(record)
      ? lease.parse({ spec: { ...record, leaseTransitions: record.leaderTransitions } }).spec
      : undefined;
  } catch {
    return undefined;
  }
}

/** The same holder has renewed in time. That happens many times a second in a cluster, and is no news. */
export function isRoutineRenewal(before: KubeObject | undefined, after: KubeObject): boolean {
  const [old, current] = [before && lockRecordOf(before), lockRecordOf(after)];
  if (!old || !current || old.holderIdentity !== current.holderIdentity) return false;
  const pause = toMs(current.renewTime) - toMs(old.renewTime);
  return pause > 0 && pause < (old.leaseDurationSeconds ?? 0) * SECOND;
}
