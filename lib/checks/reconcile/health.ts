import type { Product } from '@/lib/knowledge/product';
import { describeCondition, lastEdited } from '@/lib/snapshot/objects';
import type { Condition } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { latest, toMs } from '@/lib/text/time';

export interface Health {
  state: 'ok' | 'failing' | 'behind' | 'blank' | 'deleting' | 'paused';
  detail: string;
  since?: string;
}

/** Conditions that speak for the whole resource. One such as `BackupReady` can be False because the feature is off. */
const GOOD_WHEN_TRUE =
  /^(Ready|Available|Healthy|Synced|Reconciled|ReconcileSuccess|Successful|Succeeded|Valid|Accepted|Programmed|Established)$/i;
const BAD_WHEN_TRUE =
  /^(Degraded|Stalled|NotReady|Unhealthy|Invalid|Unavailable|Failing|Errored|(Reconcil\w+|Install|Release|Sync)?(Error|Failed|Failure))$/i;
const AT_REST =
  /Completed|Stopped|Paused|Hibernat|Suspended|Disabled|NoTraffic|Inactive|ScaledToZero|Cancel|AsExpected|^Succe(ssful|eded)$/i;
const SUCCESS = /^(Reconciled|(Reconcile)?Succe(ss|ssful|eded))$/i;
const BAD_PHASE = /^(?!no\b).*(fail|error|degraded|unhealthy|invalid|unrecoverable)(?!over)/i;

function isTrouble({ type, status, reason = '' }: Condition): boolean {
  return GOOD_WHEN_TRUE.test(type)
    ? status === 'False' && !AT_REST.test(reason)
    : BAD_WHEN_TRUE.test(type) && status === 'True';
}

/** Some operators never clear a bad condition. `Available` alone does not outdate one: it can hold beside a real fault. */
function supersedes({ type, status, reason = '', lastTransitionTime }: Condition, trouble: Condition): boolean {
  const saysAllIsWell = type === 'Ready' || (GOOD_WHEN_TRUE.test(type) && SUCCESS.test(reason));
  return saysAllIsWell && status === 'True' && toMs(lastTransitionTime) > toMs(trouble.lastTransitionTime);
}

function pauseOf({ spec, status, metadata }: CustomResource, products: Product[]): string | undefined {
  if (spec.paused || status?.controlPaused) return 'spec.paused';
  if (spec.suspend) return 'spec.suspend';
  if (/^(unmanaged|removed)$/i.test(spec.managementState ?? '')) return `managementState: ${spec.managementState}`;
  const marks = Object.entries({ ...metadata.labels, ...metadata.annotations });
  const known = products.flatMap(({ pausedBy = [] }) => pausedBy);
  const mark = marks.find(
    ([key, value]) =>
      known.includes(key) || known.includes(`${key}=${value}`) || (/\/paused?$/.test(key) && value === 'true'),
  );
  return (
    mark?.join(': ') ??
    status?.conditions.find(({ type, status: value }) => /Paused$/.test(type) && value === 'True')?.type
  );
}

/** What a resource says about itself. Deletion and pausing are settled first, since its status then means little. */
export function healthOf(resource: CustomResource, products: Product[]): Health {
  const { metadata, status } = resource;
  if (metadata.deletionTimestamp)
    return {
      state: 'deleting',
      detail: `waiting for ${metadata.finalizers.join(', ')}`,
      since: metadata.deletionTimestamp,
    };
  const pause = pauseOf(resource, products);
  if (pause) return { state: 'paused', detail: pause };
  if (!status) return { state: 'blank', detail: 'no status', since: metadata.creationTimestamp };

  // Where a type repeats, the list is a history, and its last entry is the present.
  const conditions = [...new Map(status.conditions.map((condition) => [condition.type, condition])).values()];
  const observed =
    status.observedGeneration ?? Math.max(...conditions.map(({ observedGeneration = -1 }) => observedGeneration), -1);
  const trouble = conditions.find(isTrouble);
  if (trouble && !conditions.some((condition) => supersedes(condition, trouble)))
    return {
      state: 'failing',
      detail: describeCondition(trouble),
      since: trouble.lastTransitionTime ?? trouble.lastUpdateTime,
    };
  const phase = status.phase ?? status.state;
  if (phase && BAD_PHASE.test(phase)) {
    const why = status.message ?? status.reason;
    return {
      state: 'failing',
      detail: `${phase}${why ? `: ${why}` : ''}`,
      since: latest(metadata.managedFields.map(({ time }) => time)),
    };
  }
  if (observed > 0 && observed < (metadata.generation ?? 0)) {
    return {
      state: 'behind',
      detail: `generation ${metadata.generation}, observed ${observed}`,
      since: lastEdited(resource),
    };
  }
  return {
    state: 'ok',
    detail: phase ?? conditions.find(({ type }) => GOOD_WHEN_TRUE.test(type))?.type ?? 'has status',
  };
}
