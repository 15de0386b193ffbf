import type { Pod } from '@/lib/snapshot/schemas/workloads';
import type { Fix } from '../finding';
import type { Model } from '../scene';
import type { PodOwner } from './site';

const MEBIBYTE = 2 ** 20;
const UNITS: Record<string, number> = {
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
};

function raisedLimit(limit: string): string {
  const [, amount, unit = ''] = /^([\d.]+)([A-Za-z]*)$/.exec(limit) ?? [];
  return `${Math.max(Math.ceil((2 * Number(amount) * (UNITS[unit] ?? 1)) / MEBIBYTE) || 0, 512)}Mi`;
}

export function memoryFix(
  { kubectl }: Model,
  { owner, operator }: PodOwner,
  pod: Pod,
  container: string,
  limit?: string,
): Fix {
  const memory = raisedLimit(limit ?? '256Mi');
  if (owner.kind === 'CatalogSource') {
    return {
      summary: `Give the catalog more memory, and delete its pod so that OLM makes a new one. An OLM too old to know memoryTarget sets the limit itself, and must be upgraded.`,
      commands: [
        kubectl.merge(owner, { spec: { grpcPodConfig: { memoryTarget: memory } } }),
        kubectl.on(pod, 'delete'),
      ],
      edits: owner,
    };
  }
  const field = limit ? 'limits' : 'requests';
  const summary = limit
    ? `Raise the memory limit. ${memory} is a starting point: an operator's caches grow with the cluster, and if use keeps climbing it is a leak.`
    : 'Request the memory that it needs, so that it is placed on a node that has it.';
  if (operator?.subscription) {
    const patch = { spec: { config: { resources: { [field]: { memory } } } } };
    return {
      summary: `${summary} OLM would undo an edit of the ${owner.kind}, so set it in the Subscription.`,
      commands: [kubectl.merge(operator.subscription, patch)],
    };
  }
  return {
    summary,
    commands: [kubectl.on(owner, 'set resources', '-c', container, `--${field}=memory=${memory}`)],
    edits: owner,
  };
}
