/** What the stand-in kubelet reports of a pod. Empty means running and ready. Durations are in milliseconds. */
export interface PodState {
  /** The container that this is about, init containers included. By default the first. */
  container?: string;
  /** How long the pod has been in this state. Ten minutes by default. */
  age?: number;
  ready?: boolean;
  waiting?: { reason: string; message?: string };
  restarts?: number;
  /** The run before this one, how long ago it ended, and how long it had lasted. */
  lastExit?: { reason: string; exitCode: number; message?: string; ago?: number; ranFor?: number; log?: string[] };
  /** The scheduler's message. Holds only for a pod that has no node yet. */
  unschedulable?: string;
  evicted?: string;
  /** Warning events about the pod, as messages by reason. */
  warnings?: Record<string, string>;
}

export function crashLoop(log: string[] = [], exitCode = 1, reason = 'Error'): PodState {
  return {
    waiting: { reason: 'CrashLoopBackOff', message: 'back-off 5m0s restarting failed container' },
    restarts: 7,
    lastExit: { reason, exitCode, log },
    warnings: { BackOff: 'Back-off restarting failed container' },
  };
}

export function oomKilled(log: string[] = []): PodState {
  return crashLoop(log, 137, 'OOMKilled');
}

export function imagePullFailure(image: string, why = 'not found'): PodState {
  return {
    waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"` },
    warnings: { Failed: `Failed to pull image "${image}": failed to resolve reference "${image}": ${why}` },
  };
}

export function unschedulable(why = '0/1 nodes are available: 1 Insufficient memory.'): PodState {
  return { unschedulable: why, warnings: { FailedScheduling: why } };
}

export function notReady(why = 'HTTP probe failed with statuscode: 500'): PodState {
  return { ready: false, warnings: { Unhealthy: `Readiness probe failed: ${why}` } };
}
