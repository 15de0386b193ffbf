import { hasReason, parseError } from '@/lib/errors/parse';
import { describeCondition } from '@/lib/snapshot/objects';
import type { Condition } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { present, unique } from '@/lib/text/collections';
import { latest, toMs } from '@/lib/text/time';

/** What a resource's own status says. */
export interface Health {
  /** `progressing` is work under way, and `unknown` a status that is not understood. */
  state: 'ok' | 'failing' | 'progressing' | 'unknown' | 'blank';
  detail: string;
  since?: string;
  /** The operator's own words for what is wrong, the most telling first. */
  messages?: string[];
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

function isTrouble({ type, status, reason = '', message = '' }: Condition): boolean {
  // Most resources that are not Active are only idle, so it counts only where it names an object that is missing.
  if (type === 'Active') return status === 'False' && hasReason(parseError(message), 'not-found');
  return GOOD_WHEN_TRUE.test(type)
    ? status === 'False' && !AT_REST.test(reason)
    : BAD_WHEN_TRUE.test(type) && status === 'True';
}

/** Some operators never clear a bad condition. `Available` alone does not outdate one: it can hold beside a real fault. */
function supersedes({ type, status, reason = '', lastTransitionTime }: Condition, trouble: Condition): boolean {
  const saysAllIsWell = type === 'Ready' || (GOOD_WHEN_TRUE.test(type) && SUCCESS.test(reason));
  return saysAllIsWell && status === 'True' && toMs(lastTransitionTime) > toMs(trouble.lastTransitionTime);
}

const BUSY_PHASE =
  /^(Pending|Waiting|Creating|Provisioning|Initiali[sz]ing|Starting|Installing|Deploying|Updating|Upgrading|Progressing|In ?Progress|Reconciling|Applying|Scaling|Setting up|Not ?Ready)/i;

function isBusy({ type, status, reason = '' }: Condition): boolean {
  const isUndecided = GOOD_WHEN_TRUE.test(type) && status === 'Unknown';
  return (isUndecided || (/^(Reconciling|Progressing)$/.test(type) && status === 'True')) && !AT_REST.test(reason);
}

export function healthOf({ metadata, status }: CustomResource): Health {
  if (!status) return { state: 'blank', detail: 'no status', since: metadata.creationTimestamp };
  // Where a type repeats, the list is a history, and its last entry is the present.
  const conditions = [...new Map(status.conditions.map((condition) => [condition.type, condition])).values()];
  const phase = status.phase ?? status.state;
  const why = status.message ?? status.phaseReason ?? status.reason;
  const ofPhase = [phase, why].filter(present).join(': ');
  const others = conditions.filter((each) => isTrouble(each) || isBusy(each)).map(({ message }) => message);
  const ofCondition = (state: Health['state'], condition: Condition): Health => ({
    state,
    detail: describeCondition(condition),
    since: condition.lastTransitionTime ?? condition.lastUpdateTime,
    messages: unique([condition.message, ...others, ofPhase].filter(present)),
  });
  const byPhase = (state: Health['state']): Health => ({
    state,
    detail: ofPhase,
    since: latest(metadata.managedFields.map(({ time }) => time)),
    messages: [ofPhase],
  });

  const trouble = conditions.find(isTrouble);
  if (trouble && !conditions.some((condition) => supersedes(condition, trouble)))
    return ofCondition('failing', trouble);
  if (phase && BAD_PHASE.test(phase)) return byPhase('failing');
  const good = conditions.find(({ type, status: value }) => GOOD_WHEN_TRUE.test(type) && value === 'True');
  // Beside a phase or a condition, a list of errors may be a history.
  if (status.firstError && !phase && conditions.length === 0)
    return { ...byPhase('failing'), detail: status.firstError, messages: [status.firstError] };
  const busy = conditions.find((condition) => isBusy(condition) && (!good || condition.type === 'Ready'));
  if (busy) return ofCondition('progressing', busy);
  if (!good && phase && BUSY_PHASE.test(phase)) return byPhase('progressing');
  return { state: 'ok', detail: phase ?? good?.type ?? 'has status' };
}
