import { fires, quiet } from '@/lib/testing';
import { callError, loseEndpoints, withoutProbes } from '@/lib/testing/backends';

const CODE = 'webhook/deadlock';

const POD_RULES = [{ apiGroups: [''], operations: ['CREATE'], resources: ['pods'] }];

function refusePods(f) {
  f.hook.rules = POD_RULES;
  f.remove(f.pod);
  loseEndpoints(f);
  const message = callError('no endpoints available for service "widget-webhook"');
  const failure = {
    type: 'ReplicaFailure',
    status: 'True',
    reason: 'FailedCreate',
    message,
    lastTransitionTime: f.ago('10m'),
  };
  f.deployment.status = { observedGeneration: 1, conditions: [failure] };
}

const lackConfig = (guarded) => (f) => {
  f.hook.rules = [{ apiGroups: [''], operations: ['CREATE'], resources: [guarded] }];
  f.crashLoop();
  f.log('panic: configmap "settings" not found', { previous: true });
};

export default [
  fires(CODE, 'it refuses its own pods', refusePods, {
    causedBy: [],
    fix: /"failurePolicy":"Ignore"/,
    impact: /its own pods/,
  }),
  fires(CODE, 'it refuses the ConfigMap that its server dies for', lackConfig('configmaps'), {
    causedBy: [],
    summary: /blocks the ConfigMap settings/,
  }),
  fires(
    CODE,
    'it names that ConfigMap although ConfigMaps were not collected',
    (f) => {
      lackConfig('configmaps')(f);
      f.unread.ConfigMap = 'not-collected';
    },
    { summary: /blocks the ConfigMap settings/ },
  ),
  fires(
    CODE,
    'it refuses the Secret that its pod waits for',
    (f) => {
      f.hook.rules = [{ apiGroups: ['*'], operations: ['*'], resources: ['*'] }];
      f.down({ state: { waiting: { reason: 'CreateContainerConfigError', message: 'secret "licence" not found' } } });
    },
    { causedBy: [], summary: /blocks the Secret/ },
  ),
  quiet(CODE, 'it guards another kind than its server lacks', lackConfig('secrets'), [
    'reconcile/object-missing',
    'service/no-ready-pod',
    'webhook/no-ready-endpoint',
    'workload/crash-loop',
  ]),
  quiet(
    CODE,
    'its pods crash for a reason of their own',
    (f) => {
      f.hook.rules = POD_RULES;
      f.crashLoop();
      withoutProbes(f);
    },
    ['service/no-ready-pod', 'webhook/no-ready-endpoint', 'workload/crash-loop'],
  ),
  quiet(CODE, 'its pod has just been created, after it was refused for a while', (f) => {
    f.hook.rules = POD_RULES;
    f.pod.status.startTime = f.pod.metadata.creationTimestamp = f.ago('5s');
    f.down({ state: { running: { startedAt: f.ago('3s') } } }, '5s');
    const replicaSet = { kind: 'ReplicaSet', metadata: { namespace: 'widgets', name: 'widget-operator-6d5f7b9c4' } };
    f.warn(replicaSet, 'FailedCreate', callError('no endpoints available for service "widget-webhook"'));
  }),
  quiet(CODE, 'a new pod waits for a Secret that the webhook would be asked about', (f) => {
    f.hook.rules = [{ apiGroups: ['*'], operations: ['*'], resources: ['*'] }];
    f.pod.status.startTime = f.pod.metadata.creationTimestamp = f.ago('5s');
    f.down(
      { state: { waiting: { reason: 'CreateContainerConfigError', message: 'secret "licence" not found' } } },
      '5s',
    );
  }),
];
