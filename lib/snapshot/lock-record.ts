import { isRecord } from '@/lib/text/collections';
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
