import { settingsOf } from '@/lib/discovery/settings';
import type { Cause } from '@/lib/errors/cause';
import { because, causeOfType, hintFor } from '@/lib/errors/parse';
import { undoRollout, withReplacement } from '@/lib/fixes/workloads';
import { saysElectionLost } from '@/lib/logs/fatal-line';
import { fromStatus, type ObservedError } from '@/lib/model/errors/observed';
import { exitErrorsOf, knownSignature } from '@/lib/model/errors/streams';
import type { Model } from '@/lib/model/model';
import { describeExit } from '@/lib/model/pods/crashes';
import { isWorkload } from '@/lib/model/pods/owners';
import { probeKillOf } from '@/lib/model/pods/probe-kills';
import { titleOf } from '@/lib/snapshot/objects';
import { present } from '@/lib/text/collections';
import { formatTime } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import type { Description } from '../rule';
import { type CrashSubject, crashEvidence } from './_pods';

/** The container's own flags or variables, where they bear out what its last error says of them. */
function settingAtFault({ owner, status }: CrashSubject, causes: Cause[]): string | undefined {
  const cause = causeOfType(causes, 'setting');
  if (!cause?.name || !isWorkload(owner)) return undefined;
  const own = settingsOf(owner).filter(({ container }) => container.name === status.name);
  const setting = own.find(({ name }) => name.replace(/^--/, '') === cause.name);
  if (cause.reason !== 'unset-variable') return setting && `Container ${status.name} is given ${setting.name}.`;
  const isUnset =
    !setting?.value &&
    own.every(({ container }) => container.envFrom.length === 0) &&
    (!setting || setting.value === '');
  return isUnset ? `Container ${status.name} has no value for ${cause.name}.` : undefined;
}

/** A container that ended by itself, with the error that ended it. */
export function exitOf(model: Model, subject: CrashSubject) {
  const { owner, pod, status, crash, operator } = subject;
  if (crash.termination.reason === 'OOMKilled' || probeKillOf(model, pod, status, crash)) return undefined;
  const logged = exitErrorsOf(model, owner, pod, status);
  const { message, finishedAt } = crash.termination;
  const reporter = { owner, pod, container: status.name };
  const errors: ObservedError[] =
    logged.length > 0 || !message
      ? logged
      : [fromStatus(model, pod, message, finishedAt, { operator, reporter, about: [] })];
  const setting = settingAtFault(subject, errors[0]?.causes ?? []);
  return {
    errors,
    logged,
    setting,
    isUnexplained: !setting,
    hasLostElection: logged.some(({ signature }) => saysElectionLost(signature)),
  };
}

export function describeExitOf(
  model: Model,
  facts: CrashSubject & NonNullable<ReturnType<typeof exitOf>>,
): Description {
  const { owner, pod, status, crash, operator, errors, logged, setting, hasLostElection } = facts;
  const text = errors[0]?.text;
  const known = operator && knownSignature(operator, text ?? '')?.advice;
  const undo = crash.isLooping ? undoRollout(model, owner) : undefined;
  const [trigger] = logged[0]?.signature.resources.filter(({ name }) => name.includes('/')).slice(-1) ?? [];
  const target = trigger && `${trigger.kind ?? 'resource'} ${trigger.name}`;
  const what = crash.isLooping ? 'keeps crashing' : `last restarted at ${formatTime(crash.termination.finishedAt)}`;
  const restarts = count(crash.restarts, 'restart');
  const advice = [
    target && `Correct or remove ${target}, which it was working on.`,
    hintFor(text)?.advice ?? 'Read the crash in the log of its last run.',
    undo && 'If it began with the last rollout, undo that.',
  ];
  return {
    headline: `${owner.metadata.name}: ${crash.isLooping ? 'CrashLoopBackOff' : 'restarted'} (exit ${crash.termination.exitCode ?? 'unknown'}, ${restarts})`,
    summary: `Container ${status.name} of ${titleOf(owner)} ${what}${target ? ` on ${target}` : ''} (${restarts}; ${describeExit(crash.termination)})${hasLostElection ? '' : because(text)}${text ? `: ${excerpt(text, 260)}` : ''}.`,
    evidence: [
      crashEvidence(model, facts),
      ...logged.map((error) => error.evidence()),
      ...(setting ? [model.fact(owner, setting)] : []),
    ],
    fix: withReplacement(model, owner, pod, {
      summary: known || advice.filter(Boolean).join(' '),
      commands: [model.kubectl.logs(pod, status.name, true), undo].filter(present),
      edits: undo || known || setting ? owner : undefined,
    }),
  };
}
