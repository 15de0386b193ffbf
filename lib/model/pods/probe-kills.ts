import { saysElectionLost } from '@/lib/logs/fatal-line';
import { containersOf, eventTime, podStart } from '@/lib/snapshot/objects';
import type { ContainerStatus, Pod } from '@/lib/snapshot/schemas/workloads';
import { formatDuration, SECOND, toMs } from '@/lib/text/time';
import type { Evidence, Model } from '../model';
import { DEFAULT_TERMINATION_SECONDS, EVENT_LIFETIME_MS } from '../thresholds';
import { type Crash, terminationError } from './crashes';

/** Why the kubelet is thought to have ended a run. */
export interface ProbeKill {
  probe: 'liveness' | 'startup';
  /** The kubelet's words, if they are still on record. */
  failure?: string;
  likely: boolean;
  evidence: Evidence;
}

function recorded(model: Model, pod: Pod, container: string, { isLooping, termination }: Crash): ProbeKill | undefined {
  const event = model.view
    .eventsAbout(pod)
    .find(
      ({ reason, message = '', involvedObject }) =>
        /Unhealthy|Killing/.test(reason) &&
        /(liveness|startup) probe/i.test(message) &&
        (involvedObject.fieldPath?.includes(`{${container}}`) ?? true),
    );
  if (!event) return undefined;
  const isOfLastRun = model.isFresh(event) || toMs(eventTime(event)) >= toMs(termination.startedAt);
  // In a loop, BackOff events use up the kubelet's allowance, so only the first kills may be on record.
  if (!isOfLastRun && !isLooping) return undefined;
  const probe = /startup/i.test(event.message ?? '') ? 'startup' : 'liveness';
  return { probe, failure: event.message, likely: !isOfLastRun, evidence: model.event(event) };
}

/** With its events gone, a probe that never passes still shows: each run lasts as long as the probe takes to give up. */
function timed(model: Model, pod: Pod, container: string, { isLooping, termination }: Crash): ProbeKill | undefined {
  const wouldBeOnRecord = !model.lacksEvents && !(model.age(podStart(pod)) > EVENT_LIFETIME_MS);
  // Go exits with 2 on a panic or a bad flag far more often than on a signal.
  if (!isLooping || wouldBeOnRecord || termination.exitCode === 2) return undefined;
  const spec = containersOf(pod).find(({ name }) => name === container);
  const ran = (toMs(termination.finishedAt) - toMs(termination.startedAt)) / SECOND;
  const grace = pod.spec.terminationGracePeriodSeconds ?? DEFAULT_TERMINATION_SECONDS;
  const probe = (['startup', 'liveness'] as const).find((kind) => {
    const {
      initialDelaySeconds: delay = 0,
      periodSeconds: period,
      failureThreshold: tries,
      timeoutSeconds: timeout = 1,
    } = spec?.[`${kind}Probe`] ?? {};
    if (!period || !tries) return false;
    return ran >= delay + (tries - 1) * period && ran <= delay + tries * Math.max(period, timeout) + timeout + grace;
  });
  const text = `The last run of ${container} took ${formatDuration(ran * SECOND)}, as long as its ${probe} probe needs to give up. No event is at hand to confirm it.`;
  return probe && { probe, likely: true, evidence: model.fact(pod, text) };
}

/** Why the kubelet, and not the process, is thought to have ended the last run. */
export function probeKillOf(model: Model, pod: Pod, status: ContainerStatus, crash: Crash): ProbeKill | undefined {
  const { exitCode = -1, reason } = crash.termination;
  // Any other exit code means that the process ended by itself, and the failed probe is only an effect.
  if (![0, 2, 137, 143].includes(exitCode) || reason === 'OOMKilled') return undefined;
  const kill = recorded(model, pod, status.name, crash) ?? timed(model, pod, status.name, crash);
  const ending = kill && terminationError(model, pod, status);
  // A leader that is told to stop also says that it lost the election, but has no failed renewal before that.
  const hasLostLease = ending && ending.line !== ending.lastError && saysElectionLost(ending.lastError);
  if (exitCode !== 137 && (ending?.lastError.level === 'fatal' || hasLostLease)) return undefined;
  // An error just before a clean exit says more than the length of the run.
  return ending && exitCode === 0 && !kill?.failure ? undefined : kill;
}
