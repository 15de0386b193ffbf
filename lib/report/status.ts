import type { Finding, SignalName, Status } from './schema';
import type { Why } from './why';

export const WORST_FIRST: Status[] = ['failing', 'degraded', 'unknown', 'healthy'];

export const SIGNAL_TITLES: Record<SignalName, string> = {
  workload: 'Workload',
  lease: 'Leader lease',
  webhooks: 'Webhooks',
  certificates: 'Certificates',
  olm: 'OLM',
  reconcile: 'Reconcile',
};

export const WHY_STATUSES: Record<Why['state'], Status> = {
  ready: 'healthy',
  progressing: 'unknown',
  failing: 'degraded',
  paused: 'unknown',
  unknown: 'unknown',
};

export function worstOf(statuses: (Status | 'none')[]): Status {
  return WORST_FIRST.find((status) => statuses.includes(status)) ?? 'healthy';
}

export function statusOf({ severity }: Pick<Finding, 'severity'>): Status {
  return ({ critical: 'failing', warning: 'degraded', info: 'healthy' } as const)[severity];
}
