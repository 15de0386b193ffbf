import { fires, quiet } from '@/lib/testing';
import { exitsWith, LOCK_ERROR } from '@/lib/testing/leases';
import { CRASH_LOOP, klogError, LIVENESS_FAILED, oldEvent, restarted } from '@/lib/testing/pods';
import { texts } from '@/lib/testing/texts';

/** A loop under kubebuilder's default probe, which gives up after 55 to 75 seconds. */
const loopsAfter =
  (seconds, { exitCode = 0, podAge = '5h', probe = 'livenessProbe' } = {}) =>
  (f) => {
    f.crashLoop({ reason: 'Error', exitCode, startedAt: f.ago(`${60 + seconds}s`) });
    f.pod.status.startTime = f.pod.metadata.creationTimestamp = f.ago(podAge);
    f.pod.spec.containers[0][probe] = { initialDelaySeconds: 15, periodSeconds: 20, failureThreshold: 3 };
  };

export default [
  fires(
    'workload/liveness-killed',
    'while it waits for a cache that it may not fill',
    (f) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', 'Liveness probe failed: connection refused');
      const refusal =
        'pods is forbidden: User "system:serviceaccount:widgets:widget-operator" cannot list resource "pods" in API group "" at the cluster scope';
      f.log(`E0101 10:00:00.000000       1 reflector.go:1] Failed to watch *v1.Pod: ${refusal}`, {
        previous: true,
        times: 3,
      });
    },
    { causedBy: ['reconcile/forbidden'] },
  ),
  fires(
    'workload/liveness-killed',
    'stopped cleanly after failed probes',
    (f) => {
      f.crashLoop({ reason: 'Completed', exitCode: 0 });
      f.warn(f.pod, 'Unhealthy', LIVENESS_FAILED);
    },
    { summary: /liveness probe fails.*statuscode: 500/ },
  ),
  fires(
    'workload/liveness-killed',
    'between two kills',
    (f) => {
      restarted(f, 6, '4m', { exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', LIVENESS_FAILED);
    },
    { severity: 'warning' },
  ),
  fires(
    'workload/liveness-killed',
    'the probe asks another port than its flag names',
    (f) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.container.args.push('--health-probe-bind-address=:8081');
      f.warn(f.pod, 'Unhealthy', 'Liveness probe failed: Get "http://192.0.2.7:9440/healthz": connection refused');
    },
    { fix: /asks port 9440.*"port":8081/s },
  ),
  fires(
    'workload/liveness-killed',
    'the probe asks the right port, too early',
    (f) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.container.args.push('--health-probe-bind-address=:8081');
      f.warn(f.pod, 'Unhealthy', 'Liveness probe failed: Get "http://192.0.2.7:8081/healthz": connection refused');
    },
    { fix: /"initialDelaySeconds":60/ },
  ),
  fires(
    'workload/liveness-killed',
    'the probe asks a path that is not served',
    (f) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', 'Liveness probe failed: HTTP probe failed with statuscode: 404');
    },
    { fix: /^(?!.*initialDelay).*Correct the path/s },
  ),
  fires(
    'workload/liveness-killed',
    'only its first kills are on record',
    (f) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', LIVENESS_FAILED, oldEvent(f));
    },
    { confidence: 'likely', summary: /statuscode: 500/ },
  ),
  fires(
    'workload/liveness-killed',
    'its events have expired, and each run lasts as long as the probe',
    loopsAfter(60),
    { confidence: 'likely', summary: /liveness probe fails \(7 restarts\)\.$/ },
  ),
  fires(
    'workload/liveness-killed',
    'it sits out the grace period after a startup probe',
    loopsAfter(90, { exitCode: 137, probe: 'startupProbe' }),
    { summary: /startup probe/, fix: /startupProbe/ },
  ),
  quiet(
    'workload/liveness-killed',
    'a run of the right length that ends on an error of its own',
    (f) => {
      loopsAfter(60)(f);
      f.log('{"level":"error","msg":"giving up","error":"the licence has expired"}', { previous: true });
    },
    CRASH_LOOP,
  ),
  quiet('workload/liveness-killed', 'a run too short for the probe', loopsAfter(20), CRASH_LOOP),
  quiet('workload/liveness-killed', 'a run too long for the probe', loopsAfter(300), CRASH_LOOP),
  quiet(
    'workload/liveness-killed',
    'a run of the right length, whose events would still be there',
    loopsAfter(60, { podAge: '30m' }),
    CRASH_LOOP,
  ),
  quiet(
    'workload/liveness-killed',
    'a probe that failed long before its one restart',
    (f) => {
      restarted(f, 1, '4m', { exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', LIVENESS_FAILED, oldEvent(f));
    },
    ['workload/restarted'],
  ),
  quiet(
    'workload/liveness-killed',
    'it ended by itself, and the probe failed after',
    (f) => {
      f.crashLoop();
      f.warn(f.pod, 'Unhealthy', LIVENESS_FAILED);
    },
    CRASH_LOOP,
  ),
  ...texts(
    (f, text) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.warn(f.pod, 'Killing', text);
    },
    [
      [
        'Container manager failed liveness probe, will be restarted',
        'workload/liveness-killed',
        /kubelet keeps killing/,
      ],
      [
        '(combined from similar events): Liveness probe failed: connection refused',
        'workload/liveness-killed',
        /kubelet keeps killing/,
      ],
    ],
  ),

  quiet(
    'workload/liveness-killed',
    'it exited on a lost Lease, and the probe failed after',
    (f) => {
      exitsWith(f, [klogError(`${LOCK_ERROR}: context deadline exceeded`), klogError('leader election lost')], {
        exitCode: 0,
      });
      f.warn(f.pod, 'Unhealthy', LIVENESS_FAILED);
    },
    ['lease/lost'],
  ),
];
