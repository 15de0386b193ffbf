import type { Maintenance, ResourceQuery } from '@/lib/config/schema';
import type { Diagnosis } from '@/lib/engine/diagnose';
import type { Serving } from '@/lib/pages/moment';
import type { PreflightAnswer } from '@/lib/report/preflight';
import type { ClusterList, Report } from '@/lib/report/schema';
import type { Detail, Span, Timeline } from '@/lib/report/timeline';
import type { Answer } from '@/lib/report/why';

/** The reply of the route that proxies the Kubernetes API, already redacted. */
export interface Proxied {
  status: number;
  contentType: 'application/json' | 'text/plain; charset=utf-8';
  body: string;
}

/** One cluster, live or recorded. Under `--authorize rbac` each viewer gets their own, from `lib/access`. */
export interface ClusterMonitor {
  /** The latest. Its report is the one to show; its model holds the detail. */
  readonly diagnosis: Diagnosis;
  /** Grows whenever something that a page shows may have changed. */
  readonly revision: number;
  /** Why history is not being saved, if it should be and is not. */
  readonly historyProblem?: string;
  /** Why history could not be read, which leaves a timeline empty. */
  readonly historyReadProblem?: string;
  /** Why this viewer's permissions are not known. It then holds nothing. */
  readonly accessProblem?: string;
  /** Our own requests to the API server over the last minute. Unset for a recording. */
  readonly requestsPerSecond?: number;
  /** Set by the fleet that shows it. */
  serving?: Serving;
  /** Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void;
  /** The report of an earlier moment. Undefined if nobody was watching then. */
  reportAt(time: string): Report | undefined;
  timeline(span: Span, operator?: string, detail?: Detail): Timeline;
  /** Answers for one resource, reading more of the cluster if that takes it. The shared diagnosis stays as it is. */
  why(asked: ResourceQuery): Promise<Answer>;
  /** Says what some work would break. It reads more of the cluster as `why` does. */
  preflight(maintenance: Maintenance): Promise<PreflightAnswer>;
  /** GETs one object, or a pod's log, by its API path, if it belongs to an operator or a finding. */
  proxy(path: string, query: URLSearchParams): Promise<Proxied>;
  /** What was read, as a gzipped snapshot file. */
  snapshotFile(): Buffer;
}

/** Every cluster of this process. */
export interface Fleet {
  readonly monitors: ClusterMonitor[];
  readonly serving: Serving;
  /** When a viewer's permissions must be reviewed again. A stream ends then. */
  readonly expiresAt?: number;
  list(): ClusterList;
  /** By its id or an alias, or by the `?alias=` of a colleague's link. */
  find(clusterId: string, linkAlias?: string): ClusterMonitor | undefined;
}
