import { fires, quiet } from '@/lib/testing';
import { withOlm } from '@/lib/testing/olm';
import { asStatefulSet, crashesWith, klogError, restarted, zapError } from '@/lib/testing/pods';
import { texts } from '@/lib/testing/texts';

const NO_KIND = 'no matches for kind "Widget" in version "widget.example.com/v1"';
const NO_CERTIFICATE = 'open /tmp/k8s-webhook-server/serving-certs/tls.crt: no such file or directory';

/** A pod of this age whose last run ended on the error. It is ready since `upFor`, and without that in back-off. */
const starting =
  ({ age, restarts, upFor }, error) =>
  (f) => {
    f.pod.status.startTime = f.pod.metadata.creationTimestamp = f.ago(age);
    restarted(f, restarts, upFor ?? '5s');
    if (!upFor) f.down({ state: { waiting: { reason: 'CrashLoopBackOff' } } }, '5s');
    f.log(zapError('problem running manager', error), { previous: true, ago: upFor ?? '5s' });
  };

const statefulSetEdited = (ago) => (f) => {
  asStatefulSet(f);
  const managedFields = [{ manager: 'kubectl', operation: 'Update', time: f.ago(ago) }];
  Object.assign(f.deployment.metadata, { generation: 2, creationTimestamp: f.ago('900h'), managedFields });
  f.crashLoop();
};

export default [
  fires(
    'workload/crash-loop',
    'a Go panic, with its trace',
    crashesWith(
      'panic: runtime error: invalid memory address or nil pointer dereference',
      'goroutine 1 [running]:',
      'main.main()',
      '\t/src/main.go:12 +0x1d',
    ),
    {
      severity: 'critical',
      summary: /because of a bug in the operator: panic: runtime error/,
      causedBy: [],
    },
  ),
  fires(
    'workload/crash-loop',
    'a flag that the image does not know',
    crashesWith('flag provided but not defined: -metrics-addr', 'Usage of /manager:', '  -leader-elect'),
    {
      summary: /flag that this version does not have.*-metrics-addr/,
    },
  ),
  fires(
    'workload/crash-loop',
    'a Python traceback',
    crashesWith('Traceback (most recent call last):', '  File "op.py", line 3, in <module>', "KeyError: 'REGION'"),
    { summary: /KeyError: 'REGION'/ },
  ),
  fires(
    'workload/crash-loop',
    'last words that give no reason',
    crashesWith(
      'level=error msg="open store" error="mkdir /data: read-only file system"',
      'level=fatal msg="cannot go on"',
    ),
    {
      summary: /read-only file system/,
      fix: /writable volume/,
    },
  ),
  fires(
    'workload/crash-loop',
    'an init container',
    (f) => {
      f.crashLoop();
      f.pod.status.initContainerStatuses = [{ ...f.status, name: 'migrate' }];
      Object.assign(f.status, { restartCount: 0, lastState: {}, state: { waiting: { reason: 'PodInitializing' } } });
    },
    { summary: /Container migrate/ },
  ),
  fires('workload/crash-loop', 'caught while it passes through Ready, even with no grace', (f) => {
    f.graceMs = 0;
    restarted(f, 9, '5s');
  }),
  quiet('workload/crash-loop', 'it crashed at first, and has run since', (f) => restarted(f, 4, '20m'), [
    'workload/restarted',
  ]),
  ...texts(
    (f, text) => crashesWith(klogError(text))(f),
    [
      ['failed to wait for widget caches to sync', 'workload/crash-loop', /cannot list one of the kinds/],
      [
        'if kind is a CRD, it should be installed before calling Start',
        'workload/crash-loop',
        /a kind that it needs is not served/,
      ],
      ['no matches for kind "Gear" in version "gear.example.com/v1"', 'reconcile/crd-missing', /no CRD defines it/],
    ],
  ),
  ...texts(
    (f, message) => {
      f.crashLoop();
      f.status.state.waiting.message = message;
    },
    [['back-off 5m0s restarting failed container=manager pod=a_widgets(b)', 'workload/crash-loop', /keeps crashing/]],
  ),
  ...texts(
    (f, message) => f.crashLoop({ reason: 'ContainerStatusUnknown', exitCode: 137, message }),
    [['The container could not be located when the pod was terminated', 'workload/crash-loop', /lost track of it/]],
  ),

  fires(
    'workload/crash-loop',
    'a StatefulSet in the middle of a rollout',
    (f) => {
      asStatefulSet(f, { currentRevision: 'r1', updateRevision: 'r2' });
      f.crashLoop();
    },
    { fix: /Then delete the pod.*rollout undo statefulset\/widget-operator$/s },
  ),
  fires(
    'workload/crash-loop',
    'a StatefulSet with no rollout to undo',
    (f) => {
      asStatefulSet(f);
      f.crashLoop();
    },
    { fix: /^(?!.*(undo|delete)).*logs .*--previous/s },
  ),
  fires(
    'workload/crash-loop',
    'a Deployment after a rollout',
    (f) => {
      f.deployment.metadata.annotations['deployment.kubernetes.io/revision'] = '2';
      f.crashLoop();
    },
    { fix: /rollout undo deployment\/widget-operator/ },
  ),
  fires(
    'workload/crash-loop',
    'under OLM, which reverts an undo',
    withOlm((f) => {
      Object.assign(f.deployment.metadata, {
        labels: { 'olm.owner': 'widget.v1.0.0' },
        annotations: { 'deployment.kubernetes.io/revision': '2' },
      });
      f.crashLoop();
    }),
    { fix: /^(?!.*undo).*logs .*--previous/s },
  ),
  ...['git@example.com: Permission denied (publickey).', 'ssh: handshake failed: permission denied (publickey)'].map(
    (error) =>
      fires('workload/crash-loop', `no advice is invented for ${error}`, crashesWith(zapError('cannot clone', error)), {
        confidence: 'likely',
        summary: /^(?!.*because).*denied \(publickey\)/,
        fix: /^Read the crash in the log of its last run\.\n/,
      }),
  ),
  quiet(
    'workload/crash-loop',
    'a new pod is in back-off while its CRD is on its way',
    starting({ age: '40s', restarts: 2 }, NO_KIND),
  ),
  quiet(
    'workload/crash-loop',
    'a slow start, in back-off after its second exit',
    starting({ age: '3m', restarts: 1 }, NO_CERTIFICATE),
  ),
  quiet(
    'workload/crash-loop',
    'it has just come up, after two exits without its certificate',
    starting({ age: '3m', restarts: 2, upFor: '20s' }, NO_CERTIFICATE),
    ['workload/restarted'],
  ),
  quiet(
    'workload/crash-loop',
    'it has just come up after two exits, even with no grace',
    (f) => {
      f.graceMs = 0;
      starting({ age: '40s', restarts: 2, upFor: '5s' }, NO_KIND)(f);
    },
    ['workload/restarted'],
  ),
  fires(
    'workload/crash-loop',
    'its certificate has not come after four restarts',
    starting({ age: '3m', restarts: 4 }, NO_CERTIFICATE),
    { severity: 'critical' },
  ),

  fires(
    'workload/crash-loop',
    'a StatefulSet whose rollout completed when the loop passed through Ready',
    statefulSetEdited('20m'),
    { fix: /rollout undo statefulset\/widget-operator/ },
  ),
  fires('workload/crash-loop', 'a StatefulSet that was last changed a week ago', statefulSetEdited('168h'), {
    fix: /^(?!.*undo)/s,
  }),
  fires('workload/crash-loop', 'two restarts, and not ready for the grace since', (f) => {
    restarted(f, 2, '3m');
    f.down({}, '4m');
  }),
  quiet('workload/crash-loop', 'a long run has just ended, and the kubelet has yet to start the next', (f) => {
    const terminated = { exitCode: 1, startedAt: f.ago('5h'), finishedAt: f.ago('1s') };
    f.down({ restartCount: 4, state: { terminated } }, '1s');
  }),
];
