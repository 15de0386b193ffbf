// Staging for custom resources, and for the errors that an operator reports about them.

export const WIDGET = 'widget.example.com/v1/Widget';
export const USER = 'User "system:serviceaccount:widgets:widget-operator"';

/** controller-runtime's line for a failed reconcile of the fixture's resource. */
export const failing = (error, fields = {}) =>
  JSON.stringify({ level: 'error', msg: 'Reconciler error', namespace: 'widgets', name: 'first', error, ...fields });

export const repeats =
  (line, options = {}) =>
  (f) =>
    f.log(line, { times: 8, ...options });

/** Stages one after the other. */
export const both =
  (...stages) =>
  (f) => {
    for (const stage of stages) stage(f);
  };

export const notReady = (f, message) => [{ type: 'Ready', status: 'False', message, lastTransitionTime: f.ago('30m') }];

/** The fixture's resource is not ready, with this message. */
export const reports = (message) => (f) => {
  f.resource.status.conditions = notReady(f, message);
};

/** The fixture's resource has had this one condition for `ago`. */
export const says =
  (type, status, reason, ago = '30m') =>
  (f) => {
    f.resource.status.conditions = [{ type, status, reason, lastTransitionTime: f.ago(ago) }];
  };

export const blankIn =
  (namespace, metadata = {}) =>
  (f) =>
    f.add(WIDGET, namespace, 'second', { metadata });

export const deleted = (ago) => (f) =>
  Object.assign(f.resource.metadata, { deletionTimestamp: f.ago(ago), finalizers: ['widget.example.com/cleanup'] });

export const edited = (ago) => (f) =>
  Object.assign(f.resource.metadata, { generation: 4, managedFields: [{ manager: 'kubectl', time: f.ago(ago) }] });

export const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => ({
  ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
});

/** A StatefulSet of the fixture's resource, with one pod. With `waiting`, its container has not started. */
export function addStatefulSet(f, { waiting, volumes = [] } = {}) {
  const labels = { app: 'first-db' };
  const spec = { containers: [{ name: 'db', image: 'example.com/db:9.9' }], volumes };
  const set = f.add('apps/v1/StatefulSet', 'widgets', 'first-db', {
    metadata: ownedBy(f.resource),
    spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    status: { replicas: 1, readyReplicas: waiting ? 0 : 1 },
  });
  const state = waiting ? { waiting } : { running: { startedAt: f.ago('40m') } };
  const pod = f.add('v1/Pod', 'widgets', 'first-db-0', {
    metadata: { labels, creationTimestamp: f.ago('40m'), ...ownedBy(set) },
    spec: { ...spec, nodeName: 'node-1' },
    status: {
      phase: waiting ? 'Pending' : 'Running',
      conditions: [{ type: 'Ready', status: waiting ? 'False' : 'True', lastTransitionTime: f.ago('40m') }],
      containerStatuses: [{ name: 'db', ready: !waiting, restartCount: 0, state }],
    },
  });
  return { set, pod };
}

/** Another kind that the fixture's operator reconciles. Returns its type, for `add`. */
export function addKind(f, kind, scope = 'Namespaced') {
  const [group, plural] = ['widget.example.com', `${kind.toLowerCase()}s`];
  f.add('apiextensions.k8s.io/v1/CustomResourceDefinition', undefined, `${plural}.${group}`, {
    spec: { ...f.crd.spec, scope, names: { kind, plural } },
  });
  f.role.rules[0].resources.push(plural, `${plural}/status`);
  return `${group}/v1/${kind}`;
}

/** A second, newer install of the fixture's operator, in namespace `team`. Returns its objects. */
export function addRival(f) {
  const rival = f.operator('rival', 'team');
  f.remove(rival.crd, rival.resource);
  rival.role.rules = f.role.rules;
  rival.container.image = 'example.com/widget-operator:2.0.0';
  rival.deployment.metadata.creationTimestamp = f.ago('6h');
  return rival;
}

/** Three more resources, each with a change of that age which has not been taken up. */
export const threeEdited = (ago) => (f) => {
  const metadata = { generation: 2, managedFields: [{ manager: 'kubectl', time: f.ago(ago) }] };
  for (const name of ['a', 'b', 'c'])
    f.add(WIDGET, 'shop', name, { metadata, status: structuredClone(f.resource.status) });
};

/** Deletes all of the fixture's operator but its CRD and its resources. */
export const uninstalled = (f) =>
  f.remove(f.deployment, f.pod, f.lease, f.role, f.binding, f.webhooks, f.service, f.slice, f.secret);

/** The fixture's operator was there until `ago`, as a running opvitals saw. */
export const seenUntil = (ago) => (f) => {
  const workload = { kind: 'Deployment', namespace: 'widgets', name: 'widget-operator' };
  const seen = { id: 'widgets/widget-operator', workload, crdGroups: ['widget.example.com'], lastSeen: f.ago(ago) };
  f.observations = { operators: [seen] };
};

/** Something wrote the status of another resource `ago`. */
export const statusWritten = (ago) => (f) =>
  f.add(WIDGET, 'shop', 'other', {
    metadata: { managedFields: [{ manager: 'controller', subresource: 'status', time: f.ago(ago) }] },
    status: { phase: 'Ready' },
  });
