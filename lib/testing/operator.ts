const RBAC = 'rbac.authorization.k8s.io/v1';

function addWebhook(fixture, { namespace, stem, group, labels, pod }) {
  const name = `${stem}-webhook`;
  const service = fixture.add('v1/Service', namespace, name, {
    spec: { clusterIP: '192.0.2.200', selector: { ...labels }, ports: [{ port: 443, targetPort: 9443 }] },
  });
  const slice = fixture.add('discovery.k8s.io/v1/EndpointSlice', namespace, `${name}-x7k2p`, {
    metadata: { labels: { 'kubernetes.io/service-name': name } },
    ports: [{ port: 9443 }],
    endpoints: [
      {
        addresses: [pod.status.podIP],
        conditions: { ready: true },
        targetRef: { kind: 'Pod', name: pod.metadata.name },
      },
    ],
  });
  const secret = fixture.add('v1/Secret', namespace, `${name}-cert`, {
    data: {
      'tls.crt': btoa(fixture.leaf.chain),
      'tls.key': btoa(fixture.leaf.key),
      'ca.crt': fixture.authority.bundle,
    },
  });
  const hook = {
    name: `validate.${group}`,
    failurePolicy: 'Fail',
    clientConfig: { service: { namespace, name, port: 443 }, caBundle: fixture.authority.bundle },
    rules: [{ apiGroups: [group], operations: ['CREATE', 'UPDATE'], resources: [`${stem}s`] }],
  };
  const type = 'admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration';
  return { service, slice, secret, hook, webhooks: fixture.add(type, undefined, name, { webhooks: [hook] }) };
}

/** The objects of a healthy operator called `<stem>-operator`, which reconciles one resource of its own kind. */
export function addOperator(fixture, { namespace, stem, webhook = true }) {
  const [name, group, plural] = [`${stem}-operator`, `${stem}.example.com`, `${stem}s`];
  const kind = stem[0].toUpperCase() + stem.slice(1);
  const labels = { app: name };
  const started = fixture.ago('5h');
  const ready = () => [{ type: 'Ready', status: 'True', lastTransitionTime: started }];

  const container = {
    name: 'manager',
    image: `example.com/${name}:1.0.0`,
    args: ['--leader-elect'],
    env: [],
    ports: webhook ? [{ name: 'webhook', containerPort: 9443 }] : [],
    resources: { limits: { memory: '128Mi' } },
  };
  const volumes = webhook ? [{ name: 'cert', secret: { secretName: `${stem}-webhook-cert` } }] : [];
  const spec = { serviceAccountName: name, containers: [container], volumes };
  const deployment = fixture.add('apps/v1/Deployment', namespace, name, {
    spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels, annotations: {} }, spec } },
    status: { observedGeneration: 1, replicas: 1, readyReplicas: 1 },
  });
  const status = { name: 'manager', ready: true, restartCount: 0, state: { running: { startedAt: started } } };
  const pod = fixture.add('v1/Pod', namespace, `${name}-6d5f7b9c4-x7k2p`, {
    metadata: {
      creationTimestamp: started,
      labels: { ...labels, 'pod-template-hash': '6d5f7b9c4' },
      ownerReferences: [{ kind: 'ReplicaSet', name: `${name}-6d5f7b9c4` }],
    },
    spec: { ...spec, nodeName: 'node-1' },
    status: {
      phase: 'Running',
      podIP: '192.0.2.10',
      startTime: started,
      conditions: ready(),
      containerStatuses: [status],
    },
  });
  const lease = fixture.add('coordination.k8s.io/v1/Lease', namespace, `${name}-lock`, {
    spec: {
      holderIdentity: `${pod.metadata.name}_1`,
      leaseDurationSeconds: 15,
      acquireTime: started,
      renewTime: fixture.ago('2s'),
    },
  });

  const crd = fixture.add('apiextensions.k8s.io/v1/CustomResourceDefinition', undefined, `${plural}.${group}`, {
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, subresources: { status: {} } }],
    },
  });
  const resource = fixture.add(`${group}/v1/${kind}`, namespace, 'first', {
    metadata: { generation: 1 },
    spec: {},
    status: { observedGeneration: 1, conditions: ready() },
  });
  const role = fixture.add(`${RBAC}/ClusterRole`, undefined, name, {
    rules: [
      { apiGroups: [group], resources: [plural, `${plural}/status`], verbs: ['get', 'list', 'watch', 'update'] },
      { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'create', 'update'] },
    ],
  });
  const binding = fixture.add(`${RBAC}/ClusterRoleBinding`, undefined, name, {
    roleRef: { kind: 'ClusterRole', name },
    subjects: [{ kind: 'ServiceAccount', namespace, name }],
  });
  fixture.add('v1/ServiceAccount', namespace, name);
  fixture.add('v1/Namespace', undefined, namespace);
  const served = webhook && addWebhook(fixture, { namespace, stem, group, labels, pod });
  return { deployment, pod, container, status, lease, crd, resource, role, binding, ...served };
}
