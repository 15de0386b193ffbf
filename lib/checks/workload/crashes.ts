import type { ContainerStatus, Termination } from '@/lib/snapshot/schemas/workloads';
import { HOUR, MINUTE, toMs } from '@/lib/text/time';
import type { Model } from '../scene';

export interface Crash {
  termination: Termination;
  restarts: number;
  /** It has not stayed up since. Otherwise the crash is recent, and the container runs again. */
  isLooping: boolean;
}

const RECENT_MS = HOUR;
/** After a run this long the kubelet itself forgets its back-off. */
const SHORT_RUN_MS = 10 * MINUTE;

export function crashOf(
  model: Model,
  { state, lastState, restartCount: restarts = 0, ready }: ContainerStatus,
): Crash | undefined {
  // An init container that has done its job, whatever it took to get there.
  if (state.terminated?.exitCode === 0 && (ready || restarts === 0)) return undefined;
  const isBackingOff = state.waiting?.reason === 'CrashLoopBackOff';
  const termination = state.terminated ?? lastState.terminated;
  if (!termination) return isBackingOff ? { termination: {} as Termination, restarts, isLooping: true } : undefined;
  const wasShort = !(toMs(termination.finishedAt) - toMs(termination.startedAt) > SHORT_RUN_MS);
  const upFor = model.age(state.running?.startedAt);
  // A crash loop passes through Running and Ready, so a young run is no recovery yet.
  const isYoung = !model.hasSettled(state.running?.startedAt) || (restarts >= 3 && upFor < MINUTE);
  const hasRecovered = state.running && (ready ? !isYoung : upFor > SHORT_RUN_MS);
  const isLooping =
    isBackingOff || (restarts >= 2 && wasShort && !hasRecovered) || (state.terminated !== undefined && restarts > 0);
  return isLooping || model.age(termination.finishedAt) < RECENT_MS ? { termination, restarts, isLooping } : undefined;
}

const EXITS: Record<number, string> = {
  0: 'a clean exit',
  126: 'its command is not executable',
  127: 'its command was not found',
  128: 'it could not be started',
  137: 'killed',
  139: 'a segmentation fault',
  143: 'told to stop',
};

const REASONS: Record<string, string> = {
  OOMKilled: 'OOMKilled',
  ContainerStatusUnknown: 'the kubelet lost track of it',
  Unknown: 'its node was restarted',
};

export function describeExit({ exitCode, reason }: Termination): string {
  if (exitCode === undefined) return 'its exit was not recorded';
  const reading = REASONS[reason ?? ''] ?? EXITS[exitCode];
  return `exit code ${exitCode}${reading ? `, ${reading}` : ''}`;
}
