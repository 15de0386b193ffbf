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
    startedAt: stamp(ended - 15 * SECOND),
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
