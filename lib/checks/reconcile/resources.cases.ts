import { fires, quiet } from '../testing';

const TYPE = 'widget.example.com/v1/Widget';

const says = (type, status, reason) => (f) => {
  f.resource.status.conditions = [{ type, status, reason, lastTransitionTime: f.ago('30m') }];
};
const degradedThenAvailable = (reason) => (f) => {
  f.resource.status.conditions = [
    { type: 'Degraded', status: 'True', lastTransitionTime: f.ago('2h') },
    { type: 'Available', status: 'True', reason, lastTransitionTime: f.ago('1h') },
  ];
};
const blankIn =
  (namespace, metadata = {}) =>
  (f) =>
    f.add(TYPE, namespace, 'second', { metadata });
const watching = (value, stage) => (f) => {
  f.container.env.push({ name: 'WATCH_NAMESPACE', value });
  stage(f);
};
const deleted = (ago) => (f) =>
  Object.assign(f.resource.metadata, { deletionTimestamp: f.ago(ago), finalizers: ['widget.example.com/cleanup'] });
const edited = (ago) => (f) =>
  Object.assign(f.resource.metadata, { generation: 4, managedFields: [{ manager: 'kubectl', time: f.ago(ago) }] });

const terminating = (message) => (f) =>
  f.add('v1/Namespace', undefined, 'shop', {
    metadata: { deletionTimestamp: f.ago('30m') },
    status: {
      phase: 'Terminating',
      conditions: [
        { type: 'NamespaceContentRemaining', status: 'True', message: `Some resources are remaining: ${message}` },
      ],
    },
  });

const rewritten = (samples) => (f) => {
  const managedFields = ['enforcer', 'manager'].map((manager) => ({ manager, time: f.ago('1s') }));
  Object.assign(f.webhooks.metadata, { generation: 900, managedFields });
  const seen = samples.map(([ago, generation]) => ({ at: f.ago(ago), generation }));
  f.observations = { rewrites: { 'ValidatingWebhookConfiguration/widget-webhook': seen } };
};

/** Its Ready condition has had a new time at each of these moments. */
const restamped =
  (...moments) =>
  (f) => {
    f.resource.status.conditions[0].lastTransitionTime = f.ago(moments.at(-1));
    const samples = moments.map((ago) => ({ at: f.ago(ago), generation: 1 }));
    f.observations = { rewrites: { 'Widget/widgets/first status': samples } };
  };

const NO_LOCK =
  'Reconciliation #7(timer) Widget(shop/second): Failed to acquire lock lock::shop::Widget::second within 10000ms.';
const ignoredAfter = (line) => (f) => {
  blankIn('shop')(f);
  f.log(JSON.stringify({ level: 'warn', msg: line }), { ago: '50m' });
};

export default [
  fires('reconcile/untouched', 'the log says what holds it up', ignoredAfter(NO_LOCK), {
    summary: /Failed to acquire lock/,
    fix: /no progress/,
  }),
  fires('reconcile/untouched', 'the log says that its watch ended', ignoredAfter('watcher exited'), {
    summary: /watcher exited/,
  }),
  fires(
    'reconcile/untouched',
    'a routine end of a watch is no lead',
    ignoredAfter('watch of *v1.Widget ended with: too old resource version'),
    { fix: /^Check which namespaces/ },
  ),
  fires('reconcile/rewrite-loop', 'a status that is stamped every second', restamped('5s', '4s', '3s', '2s', '1s'), {
    summary: /The status of/,
  }),
  quiet('reconcile/rewrite-loop', 'a status that is stamped at each poll', restamped('21s', '16s', '11s', '6s', '1s')),
  quiet('reconcile/rewrite-loop', 'a burst of transitions that is over', restamped('7s', '6s', '6s', '5s', '4s')),
  fires('reconcile/resource-failing', 'Ready is False', says('Ready', 'False', 'NoStorage'), {
    severity: 'warning',
    summary: /NoStorage/,
  }),
  fires('reconcile/resource-failing', 'Degraded is True', says('Degraded', 'True')),
  fires(
    'reconcile/resource-failing',
    'a failed phase, with the last error that the log has about it',
    (f) => {
      f.resource.status = { phase: 'Failed' };
      f.log('{"level":"error","msg":"Cluster setup failed","cluster":"widgets/first"}', { ago: '2h' });
    },
    { evidence: [{ text: 'Failed' }, { text: /Cluster setup failed/ }] },
  ),
  fires(
    'reconcile/resource-failing',
    'a thousand alike',
    (f) => {
      for (let index = 0; index < 1000; index += 1) f.add(TYPE, 'shop', `w${index}`, { status: { phase: 'Error' } });
    },
    { object: { kind: 'CustomResourceDefinition' }, summary: /^1,000 of 1,001/ },
  ),
  fires('reconcile/resource-failing', 'degraded, and available since', degradedThenAvailable('MinimumReplicas')),
  quiet('reconcile/resource-failing', 'degraded, and reconciled since', degradedThenAvailable('Reconciled')),
  quiet('reconcile/resource-failing', 'Ansible, between two good runs', says('Successful', 'False', 'Successful')),
  quiet('reconcile/resource-failing', 'Degraded is False', says('Degraded', 'False')),
  quiet('reconcile/resource-failing', 'an optional feature is off', says('BackupReady', 'False')),
  quiet('reconcile/resource-failing', 'stopped on purpose', says('Ready', 'False', 'Hibernated')),

  fires('reconcile/behind-generation', 'an edit of half an hour ago', edited('30m'), {
    summary: /generation 4, observed 1/,
  }),
  fires(
    'reconcile/behind-generation',
    'beneath the crash of its operator',
    (f) => {
      edited('30m')(f);
      f.crashLoop();
    },
    { causedBy: ['workload/crash-loop'] },
  ),
  quiet('reconcile/behind-generation', 'an edit of a moment ago', edited('10s')),

  fires('reconcile/untouched', 'beside one that has a status', blankIn('shop'), { confidence: 'likely' }),
  quiet('reconcile/untouched', 'it has a finalizer', blankIn('shop', { finalizers: ['widget.example.com/cleanup'] })),
  quiet('reconcile/untouched', 'a kind that never carries status', (f) => {
    delete f.crd.spec.versions[0].subresources;
    delete f.resource.status;
  }),

  fires('reconcile/out-of-scope', 'by a variable', watching('widgets', blankIn('shop')), {
    summary: /watches only widgets/,
    fix: /WATCH_NAMESPACE=widgets,shop/,
  }),
  fires(
    'reconcile/out-of-scope',
    "by OLM's target namespaces",
    (f) => {
      f.deployment.spec.template.metadata.annotations['olm.targetNamespaces'] = 'widgets';
      blankIn('shop')(f);
    },
    { fix: /OperatorGroup/ },
  ),
  fires(
    'reconcile/out-of-scope',
    'by its RBAC',
    (f) => {
      Object.assign(f.binding, { kind: 'RoleBinding' }).metadata.namespace = 'widgets';
      blankIn('shop')(f);
    },
    { summary: /going by its RBAC/ },
  ),
  quiet('reconcile/out-of-scope', 'a namespace that is listed', watching('widgets,shop', blankIn('shop'))),
  quiet('reconcile/out-of-scope', 'an empty list, which means all', watching('', blankIn('shop'))),

  fires('reconcile/stuck-finalizer', 'deleted half an hour ago', deleted('30m'), {
    summary: /widget.example.com\/cleanup/,
  }),
  quiet('reconcile/stuck-finalizer', 'deleted a moment ago', deleted('10s')),

  fires(
    'reconcile/namespace-stuck',
    'on a resource with a finalizer',
    (f) => {
      terminating('widgets.widget.example.com has 1 resource instances')(f);
      deleted('30m')(f).namespace = 'shop';
    },
    { causedBy: ['reconcile/stuck-finalizer'] },
  ),
  quiet('reconcile/namespace-stuck', 'on pods', terminating('pods. has 2 resource instances')),

  fires(
    'reconcile/rewrite-loop',
    'two writers',
    rewritten([
      ['40s', 820],
      ['1s', 900],
    ]),
    { summary: /by enforcer and manager/ },
  ),
  quiet('reconcile/rewrite-loop', 'a high generation that stands still', rewritten([])),

  fires(
    'reconcile/paused',
    'spec.paused, on a resource that is not ready',
    (f) => {
      f.resource.spec.paused = true;
      says('Ready', 'False')(f);
    },
    { severity: 'info' },
  ),
  quiet('reconcile/paused', 'spec.paused is false', (f) => Object.assign(f.resource.spec, { paused: false })),
];
