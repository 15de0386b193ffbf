import type { Finding, Status } from './schema';

/** All times are RFC 3339. */
export interface Span {
  from: string;
  to: string;
}

/** One stretch in which a finding stood, with the last evidence that was kept of it. */
export interface Episode {
  finding: Finding;
  from: string;
  /** Unset while it lasts. */
  to?: string;
}

interface Moment {
  at: string;
  operator: string;
}

export interface RestartEvent extends Moment {
  /** `Deployment/x` */
  workload: string;
  pod: string;
  container: string;
  /** More than one where several fell between two readings. */
  count: number;
  reason?: string;
  exitCode?: number;
}

/** What happened in a stretch of time. Each list is oldest first. */
export interface Timeline extends Span {
  /** When somebody was watching. Nothing is known of the time outside these, which is not the same as zero. */
  observed: Span[];
  /** Further time for which restarts, and nothing else, are known from Prometheus. */
  backfilled?: Span[];
  restarts: RestartEvent[];
  /** A workload's pod template changed. */
  rollouts: (Moment & { workload: string; images: string[] })[];
  /** A certificate was replaced by this one. */
  certificates: (Moment & { where: string; fingerprint: string; notAfter: string })[];
  /** Each holds until the next for the same lock. The first of each may be from before `from`. */
  leaders: (Moment & { lock: string; holder?: string })[];
  /** Each holds until the next for the same operator. The first of each may be from before `from`. */
  statuses: (Moment & { status: Status | 'gone' })[];
  episodes: Episode[];
}
