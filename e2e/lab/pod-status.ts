import { MINUTE, SECOND, toIso } from '@/lib/text/time';
import type { Manifest } from './api';
import type { LabPod } from './pod';

const stamp = (ms: number) => toIso(ms).replace(/\.\d+/, '');

export function lastExitTime({ state, stateSetAt }: LabPod): number {
  return stateSetAt - (state.lastExit?.ago ?? 20 * SECOND);
}

function containerStatus(
  pod: LabPod,
  { name, image, restartPolicy }: Manifest,
  role: 'init' | 'main',
  blocked: boolean,
) {
  const state = name === pod.troubledContainer ? pod.state : {};
  const { lastExit } = state;
  const waiting = blocked ? { reason: 'PodInitializing' } : state.waiting;
  const ended = lastExitTime(pod);
  const startedAt = stamp(lastExit ? ended + SECOND : pod.startedAt);
  const isDone = role === 'init' && restartPolicy !== 'Always';
  const current = isDone
    ? { terminated: { reason: 'Completed', exitCode: 0, startedAt, finishedAt: startedAt } }
    : { running: { startedAt } };
  const terminated = lastExit && {
    reason: lastExit.reason,
    exitCode: lastExit.exitCode,
    message: lastExit.message,
    startedAt: stamp(ended - (lastExit.ranFor ?? 15 * SECOND)),
    finishedAt: stamp(ended),
  };
  return {
    name,
    image,
    imageID: '',
    ready: !waiting && state.ready !== false,
    started: !waiting && !isDone,
    restartCount: state.restarts ? state.restarts + pod.furtherCrashes : 0,
    state: waiting ? { waiting } : current,
    lastState: { terminated },
  };
}

/** The status that a kubelet, or the scheduler, would write for a pod in its present state. */
export function statusOf(pod: LabPod): Manifest {
  const { state, object } = pod;
  const since = stamp(pod.stateSetAt - (state.age ?? 10 * MINUTE));
  const startTime = stamp(pod.startedAt);
  if (!object.spec.nodeName) {
    const unscheduled = { reason: 'Unschedulable', message: state.unschedulable, lastTransitionTime: since };
    return { phase: 'Pending', conditions: [{ type: 'PodScheduled', status: 'False', ...unscheduled }] };
  }

  const inits: Manifest[] = object.spec.initContainers ?? [];
  const blocked = Boolean(state.waiting) && inits.some(({ name }) => name === pod.troubledContainer);
  const containerStatuses = object.spec.containers.map((spec: Manifest) => containerStatus(pod, spec, 'main', blocked));
  const ready = !state.evicted && !state.waiting && state.ready !== false;
  const condition = (type: string, holds: boolean) => ({
    type,
    status: holds ? 'True' : 'False',
    lastTransitionTime: holds ? startTime : since,
  });
  const common = {
    startTime,
    podIP: pod.ip,
    podIPs: [{ ip: pod.ip }],
    conditions: [
      condition('PodScheduled', true),
      condition('Initialized', !blocked),
      condition('ContainersReady', ready),
      condition('Ready', ready),
    ],
  };
  if (state.evicted)
    return { ...common, phase: 'Failed', reason: 'Evicted', message: state.evicted, containerStatuses: null };
  return {
    ...common,
    phase: blocked || (state.waiting && !state.restarts) ? 'Pending' : 'Running',
    initContainerStatuses: inits.map((spec) => containerStatus(pod, spec, 'init', false)),
    containerStatuses,
  };
}

/** The restart count of a container's last run to have ended. It rises only when the next run starts. */
function lastEndedRun({ restartCount, state, lastState }: Manifest): number {
  if (!lastState.terminated) return -1;
  return state.waiting ? restartCount : restartCount - 1;
}

/**
 * What a kubelet writes on the way to a status with a new exit in it: the run, if it was not yet reported, and then its
 * end as the present state. Only after that does the exit move to `lastState`.
 */
export function statusesBetween(before: Manifest, after: Manifest): Manifest[] {
  return ['initContainerStatuses', 'containerStatuses'].flatMap((list) =>
    (after[list] ?? []).flatMap((container: Manifest) => {
      const earlier = before[list]?.find(({ name }: Manifest) => name === container.name);
      const restartCount = lastEndedRun(container);
      if (!earlier || restartCount <= lastEndedRun(earlier)) return [];
      const { terminated } = container.lastState;
      const conditions = after.conditions.map((condition: Manifest) =>
        /Ready$/.test(condition.type) && condition.status === 'True'
          ? { ...condition, status: 'False', lastTransitionTime: terminated.finishedAt }
          : condition,
      );
      const states = [
        ...(earlier.state.running ? [] : [{ running: { startedAt: terminated.startedAt } }]),
        { terminated },
      ];
      return states.map((state) => {
        const step = {
          ...container,
          ready: false,
          started: 'running' in state,
          restartCount,
          state,
          lastState: earlier.lastState,
        };
        return {
          ...after,
          conditions,
          [list]: after[list].map((each: Manifest) => (each === container ? step : each)),
        };
      });
    }),
  );
}
