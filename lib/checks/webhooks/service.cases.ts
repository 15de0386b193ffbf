import { fires, quiet } from '../testing';
import { callError, editedAgo, withoutProbes } from '../testing/backends';

const POD_RULES = [{ apiGroups: [''], operations: ['CREATE'], resources: ['pods'] }];

function loseEndpoints(f) {
  f.slice.endpoints = [];
}

function refusePods(f, hook = {}) {
  Object.assign(f.hook, { rules: POD_RULES, ...hook });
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

function convertWith(f, versions) {
  f.remove(f.webhooks, f.service);
  f.crd.spec.conversion = { strategy: 'Webhook', webhook: { clientConfig: f.hook.clientConfig } };
  f.crd.spec.versions.push(...versions);
}

export default [
  fires('webhook/service-missing', 'the operator is still there', (f) => f.remove(f.service), {
    object: { kind: 'Service', name: 'widget-webhook' },
    severity: 'critical',
    impact: /Blocked: create and update of widgets/,
  }),
  fires(
    'webhook/service-missing',
    'nothing is left to serve it',
    (f) => f.remove(f.service, f.deployment, f.pod, f.lease),
    {
      operator: null,
      fix: /delete validatingwebhookconfiguration\/widget-webhook/,
    },
  ),
  fires(
    'webhook/service-missing',
    'a hook that fails open is a warning',
    (f) => {
      f.remove(f.service);
      f.hook.failurePolicy = 'Ignore';
    },
    { severity: 'warning', impact: /Silently let through/ },
  ),
  fires('webhook/service-missing', 'a conversion webhook', (f) => convertWith(f, [{ name: 'v2', served: true }]), {
    severity: 'critical',
    fix: /"strategy":"None"/,
  }),
  fires('webhook/service-missing', 'a CRD with one version converts nothing', (f) => convertWith(f, []), {
    severity: 'warning',
  }),
  quiet('webhook/service-missing', 'Services cannot be read', (f) => Object.assign(f.unread, { Service: 'forbidden' })),
  quiet('webhook/service-missing', 'an install that is seconds old', (f) => {
    f.remove(f.service);
    f.webhooks.metadata.creationTimestamp = f.ago('10s');
  }),
  quiet('webhook/service-missing', 'a URL, which is never dialled', (f) => {
    f.remove(f.service);
    f.hook.clientConfig = { url: 'https://hooks.example.com/validate' };
  }),

  fires(
    'webhook/port-mismatch',
    'the Service lacks the port',
    (f) => Object.assign(f.service.spec.ports[0], { port: 8443 }),
    { fix: /"port":8443/ },
  ),
  fires(
    'webhook/port-mismatch',
    'no pod declares the named port',
    (f) => Object.assign(f.service.spec.ports[0], { targetPort: 'https' }),
    { fix: /"targetPort":9443/ },
  ),
  fires(
    'webhook/port-mismatch',
    'the Service has only a port for metrics',
    (f) => Object.assign(f.service.spec.ports[0], { name: 'http-metrics', port: 8080 }),
    { fix: /Add port 443 to the Service/ },
  ),
  quiet('webhook/port-mismatch', 'a named port that the pod declares', (f) =>
    Object.assign(f.service.spec.ports[0], { targetPort: 'webhook' }),
  ),

  fires('webhook/no-ready-endpoint', 'beneath a crash', (f) => f.crashLoop(), {
    causedBy: ['service/no-ready-pod'],
    severity: 'critical',
  }),
  quiet('webhook/no-ready-endpoint', 'a pod that has been unready for seconds', (f) => f.down({}, '20s')),
  quiet('webhook/no-ready-endpoint', 'neither endpoints nor pods can be read', (f) => {
    Object.assign(f.unread, { EndpointSlice: 'forbidden', Endpoints: 'forbidden', Pod: 'forbidden' });
  }),
  fires('service/no-ready-pod', 'beneath a crash', (f) => f.crashLoop(), { causedBy: ['workload/crash-loop'] }),
  quiet('service/no-ready-pod', 'one of two endpoints is ready', (f) => {
    f.slice.endpoints.push({ addresses: ['192.0.2.11'], conditions: { ready: false } });
  }),

  fires(
    'service/selects-nothing',
    'the labels changed',
    (f) => {
      f.service.spec.selector = { app: 'old-name' };
      loseEndpoints(f);
    },
    { causedBy: [], severity: 'critical', fix: /"app":"widget-operator"/ },
  ),
  quiet('service/selects-nothing', 'the workload is only scaled to zero', (f) => {
    f.deployment.spec.replicas = 0;
    f.remove(f.pod);
    loseEndpoints(f);
  }),
  quiet('service/selects-nothing', 'the selector was edited seconds ago', (f) => {
    f.service.spec.selector = { app: 'new-name' };
    editedAgo(f, f.service, '5s');
    loseEndpoints(f);
  }),

  fires('webhook/deadlock', 'it refuses its own pods', (f) => refusePods(f), {
    causedBy: [],
    fix: /"failurePolicy":"Ignore"/,
    impact: /its own pods/,
  }),
  fires('webhook/deadlock', 'it refuses the ConfigMap that its server dies for', lackConfig('configmaps'), {
    causedBy: [],
    summary: /blocks the ConfigMap/,
  }),
  fires(
    'webhook/deadlock',
    'it refuses the Secret that its pod waits for',
    (f) => {
      f.hook.rules = [{ apiGroups: ['*'], operations: ['*'], resources: ['*'] }];
      f.down({ state: { waiting: { reason: 'CreateContainerConfigError', message: 'secret "licence" not found' } } });
    },
    { causedBy: [], summary: /blocks the Secret/ },
  ),
  quiet('webhook/deadlock', 'it guards another kind than its server lacks', lackConfig('secrets')),
  quiet('webhook/service-missing', 'the hook is switched off by a selector that nothing matches', (f) => {
    f.remove(f.service);
    f.hook.objectSelector = { matchLabels: { 'istio.io/deactivated': 'never-match' } };
  }),
  quiet('webhook/service-missing', 'the hook is switched off by a selector that contradicts itself', (f) => {
    f.remove(f.service);
    f.hook.namespaceSelector = {
      matchExpressions: ['Exists', 'DoesNotExist'].map((operator) => ({ key: 'off', operator })),
    };
  }),
  quiet('webhook/deadlock', 'its pods crash for a reason of their own', (f) => {
    f.hook.rules = POD_RULES;
    f.crashLoop();
    withoutProbes(f);
  }),
];
