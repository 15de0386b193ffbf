import type { ClusterExtension, ClusterOperator, Csv, Subscription } from '@/lib/snapshot/schemas/olm';
import type { Workload } from '@/lib/snapshot/schemas/workloads';

/** The workloads of one operator, and whatever installed them. */
export interface WorkloadGroup {
  /** What it is called when it has no workload. */
  fallback?: { namespace: string; name: string };
  workloads: Workload[];
  /** Set where the installer, or the user, has said which workload leads. */
  controller?: Workload;
  subscription?: Subscription;
  csvs?: Csv[];
  extension?: ClusterExtension;
  clusterOperator?: ClusterOperator;
}
