import { meaningOf } from '@/lib/logs/meanings';
import { because, MISSING_CONFIG, readingOf } from '@/lib/logs/readings';
import { Kinds } from '@/lib/snapshot/kinds';
import { containersOf, podStart, statusesOf, titleOf } from '@/lib/snapshot/objects';
import type { ContainerStatus, Pod } from '@/lib/snapshot/schemas/workloads';
import { formatTime, MINUTE, toMs } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import { knownSignature, logEvidence, needsOfOwn, terminationError } from '../complaints';
import { Link } from '../links';
import type { Model } from '../scene';
import { type Crash, crashOf, describeExit } from './crashes';
import { memoryFix } from './memory-fix';
import { probeFix } from './probe-fix';
import { probeKillOf } from './probe-kills';
import { needsToSupply, type PodCheck, type PodFault, type PodOwner } from './site';

/** How long one OOM kill of a container that runs again stays a warning. */
const FRESH_KILL_MS = 15 * MINUTE;

interface Case {
  model: Model;
  site: PodOwner;
  pod: Pod;
  status: ContainerStatus;
  crash: Crash;
}

function outOfMemory(found: Case): Omit<PodFault, 'evidence'> | undefined {
  const { model, site, pod, status, crash } = found;
  if (crash.termination.reason !== 'OOMKilled') return undefined;
  const limit = containersOf(pod).find(({ name }) => name === status.name)?.resources.limits.memory;
  const how = limit
    ? `at its own ${limit} memory limit`
    : 'for lack of memory on its node, and has no limit of its own';
  return {
    code: 'workload/oom-killed',
    severity: crash.isLooping
      ? undefined
      : model.age(crash.termination.finishedAt) < FRESH_KILL_MS || keepsDying(found)
        ? 'warning'
        : 'info',
    summary: `Container ${status.name} of ${titleOf(site.owner)} ${crash.isLooping ? 'is' : 'was'} OOM-killed ${how} (${count(crash.restarts, 'restart')}).`,
    fix: memoryFix(model, site, pod, status.name, limit),
  };
}

function livenessKill({ model, site, pod, status, crash }: Case): PodFault | undefined {
  const { owner } = site;
  const kill = probeKillOf(model, pod, status, crash);
  if (!kill) return undefined;
  const death = terminationError(model, pod, status);
  if (crash.termination.exitCode !== 137 && death?.lastError.level === 'fatal') return undefined;
  const { probe, failure = '', likely, evidence } = kill;
  // An error just before a clean exit says more than the length of the run.
  if (!failure && death && crash.termination.exitCode === 0) return undefined;
  const how = failure && `: ${excerpt(failure.replace(/^\w+ probe failed: /, ''), 140)}`;
  return {
    code: 'workload/liveness-killed',
    severity: crash.isLooping ? undefined : crash.restarts >= 3 ? 'warning' : 'info',
    summary: `The kubelet ${crash.restarts > 1 ? 'keeps killing' : 'killed'} container ${status.name} of ${titleOf(owner)} because its ${probe} probe fails (${count(crash.restarts, 'restart')})${how}.`,
    likely,
    evidence: [evidence],
    // Many serve their health check only once their caches are full.
    needs: needsOfOwn(model, owner, death?.line.message),
    fix: probeFix(model, site, pod, status.name, probe, failure),
  };
}

/** It has died several times, and this run has not yet outlived the last. */
function keepsDying({ model, status, crash: { restarts, termination } }: Case): boolean {
  const lastRun = toMs(termination.finishedAt) - toMs(termination.startedAt);
  return (
    restarts >= 3 &&
    lastRun > 10 * MINUTE &&
    lastRun < 120 * MINUTE &&
    model.age(status.state.running?.startedAt) < lastRun
  );
}

function exited(found: Case): PodFault | undefined {
  const { model, site, pod, status, crash } = found;
  const death = terminationError(model, pod, status);
  const cause = death?.line.message ?? crash.termination.message;
  const known = site.operator && knownSignature(site.operator, cause ?? '')?.advice;
  const advice =
    readingOf(cause)?.advice ??
    (cause ? 'Remove the error that ends it.' : 'Read the log of its last run for the reason.');
  const what = crash.isLooping ? 'keeps crashing' : `last restarted at ${formatTime(crash.termination.finishedAt)}`;
  const lines = death ? [...new Set([death.line, death.lastError])] : [];
  const canUndo = crash.isLooping && Number(site.owner.metadata.annotations['deployment.kubernetes.io/revision']) > 1;
  const lostElection = meaningOf(death?.lastError.message ?? '')?.type === 'election-lost';
  // The lease check tells of that one restart, and better.
  if (lostElection && !crash.isLooping && site.operator) return undefined;
  const [trigger] = death?.line.resources.filter(({ name }) => name.includes('/')).slice(-1) ?? [];
  const target = trigger && `${trigger.kind ?? 'resource'} ${trigger.name}`;
  const lacking = MISSING_CONFIG.exec(cause ?? '')?.[1];
  const secrets = /\.(crt|key|pem)\b/.test(cause ?? '') ? (site.operator?.secrets ?? []) : [];
  return {
    code: crash.isLooping ? 'workload/crash-loop' : 'workload/restarted',
    severity: crash.isLooping ? undefined : keepsDying(found) ? 'warning' : 'info',
    // Only an event would show that it was the kubelet that sent the signal.
    likely: !cause && [0, 137, 143].includes(crash.termination.exitCode ?? -1) && model.lacksEvents,
    summary: `Container ${status.name} of ${titleOf(site.owner)} ${what}${target ? ` on ${target}` : ''} (${count(crash.restarts, 'restart')}; ${describeExit(crash.termination)})${lostElection ? '' : because(cause)}${cause ? `: ${excerpt(cause, 260)}` : ''}.`,
    evidence: lines.map((signature) => logEvidence(model, { pod, container: status.name, signature, killed: true })),
    needs: [
      ...needsOfOwn(model, site.owner, cause),
      ...(death ? [] : [Link.sight('log', pod.metadata.namespace)]),
      ...(lostElection ? [Link.leading(site.owner)] : []),
      ...(lacking && crash.isLooping
        ? needsToSupply(site.owner, /secret/i.test(lacking) ? Kinds.Secret : Kinds.ConfigMap)
        : []),
      ...secrets.map(({ namespace, name }) => Link.object({ kind: 'Secret', namespace, name })),
    ],
    fix: {
      summary:
        known ||
        `${target ? `Correct or remove ${target}, which it was working on. ` : ''}${advice}${canUndo ? ' If it began with the last rollout, undo that.' : ''}`,
      commands: [
        model.kubectl.logs(pod, status.name, true),
        ...(canUndo ? [model.kubectl.on(site.owner, 'rollout undo')] : []),
      ],
      edits: canUndo || known ? site.owner : undefined,
    },
  };
}

export const restarts: PodCheck = (model, site, pod) =>
  statusesOf(pod).flatMap((status) => {
    const crash = crashOf(model, status);
    // A container that now waits for something else has a newer problem.
    if (!crash || (status.state.waiting && status.state.waiting.reason !== 'CrashLoopBackOff')) return [];
    const found = { model, site, pod, status, crash };
    const fault: (Omit<PodFault, 'evidence'> & Partial<PodFault>) | undefined =
      outOfMemory(found) ?? livenessKill(found) ?? exited(found);
    if (!fault) return [];
    const { finishedAt } = crash.termination;
    const state = `Container ${status.name}: ${status.state.waiting?.reason ?? (status.state.running ? 'running' : 'terminated')}, ${count(crash.restarts, 'restart')}; last run: ${describeExit(crash.termination)}, at ${formatTime(finishedAt)}.`;
    return {
      ...fault,
      // Only the last crash is on record. A loop is timed from the pod's start, because each pass through Ready resets every other clock.
      since: crash.isLooping ? podStart(pod) : finishedAt,
      transient: crash.isLooping,
      breaks: [Link.stable(site.owner)],
      evidence: [
        { source: titleOf(pod), text: state, command: model.kubectl.on(pod, 'describe') },
        ...(fault.evidence ?? []),
      ],
    };
  });
