import { describe, expect, test } from 'vitest';
import { Fixture } from '@/lib/testing';
import {
  addKind,
  addRival,
  addStatefulSet,
  blankIn,
  failing,
  notReady,
  ownedBy,
  reports,
  says,
  threeEdited,
  USER,
  WIDGET,
} from '@/lib/testing/resources';

/** The places in which an operator can report one and the same error. */
const SOURCES = {
  'a JSON log': (f, text) => f.log(failing(text), { times: 30 }),
  'a Java log': (f, text) =>
    f.log(`2026-01-01 10:00:00 ERROR AbstractOperator:284 - Reconciliation #7(timer) Widget(widgets/first): ${text}`, {
      times: 30,
    }),
  'a crash': (f, text) => {
    f.crashLoop();
    f.log(`F0101 10:00:00.000000       1 main.go:87] ${text}`, { previous: true, ago: '61s' });
  },
  'a condition': (f, text) => reports(text)(f),
  'an event': (f, text) => f.warn(f.resource, 'ReconcileFailed', text),
};

function rootsAfter(stage) {
  const fixture = new Fixture();
  stage(fixture);
  const { report } = fixture.diagnose();
  expect(report.gaps).toEqual([]);
  return report.findings.filter(({ causedBy }) => causedBy.length === 0);
}

const idsOf = (findings) => findings.map(({ id }) => id);

function pendingClaim(f) {
  f.add('v1/PersistentVolumeClaim', 'widgets', 'first-data', {
    metadata: ownedBy(f.resource),
    spec: { storageClassName: 'fast' },
    status: { phase: 'Pending' },
  });
  f.add('storage.k8s.io/v1/StorageClass', undefined, 'fast', { provisioner: 'disks.example.com' });
}

function oomKilledStore(f) {
  const { pod, status, deployment } = f.operator('store');
  const terminated = { reason: 'OOMKilled', exitCode: 137, startedAt: f.ago('70s'), finishedAt: f.ago('1m') };
  Object.assign(status, {
    ready: false,
    restartCount: 7,
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState: { terminated },
  });
  pod.status.conditions = [{ type: 'Ready', status: 'False', lastTransitionTime: f.ago('40m') }];
  deployment.status.readyReplicas = 0;
  f.add('v1/Service', 'stores', 'store', {
    spec: { clusterIP: '10.96.0.77', selector: { app: 'store-operator' }, ports: [{ port: 80, targetPort: 9090 }] },
  });
}

const cannotPull = (f) =>
  addStatefulSet(f, {
    waiting: { reason: 'ImagePullBackOff', message: 'Back-off pulling image "example.com/db:9.9"' },
  });

const REFUSAL = `services is forbidden: ${USER} cannot create resource "services" in API group "" in the namespace "widgets"`;
const QUOTA =
  'exceeded quota: compute, requested: limits.memory=2Gi, used: limits.memory=7Gi, limited: limits.memory=8Gi';

const FAULTS = [
  {
    name: 'a missing Secret',
    stage() {},
    wordings: [
      'cannot read credentials: secrets "widget-webhook-crt" not found',
      'Secret widgets/widget-webhook-crt does not exist',
    ],
    root: 'reconcile/object-missing:Secret/widgets/widget-webhook-crt',
    summary: /Secret widgets\/widget-webhook-cert.* may have been meant/,
  },
  {
    name: 'a missing ConfigMap',
    stage: (f) => f.add('v1/ConfigMap', 'widgets', 'db-settings'),
    wordings: ['ConfigMap "db-setings" not found', "could not find configmap 'db-setings' in namespace 'widgets'"],
    root: 'reconcile/object-missing:ConfigMap/widgets/db-setings',
    summary: /ConfigMap widgets\/db-settings exists/,
  },
  {
    name: 'a missing Issuer',
    stage(f) {
      for (const [kind, scope] of [
        ['Issuer', 'Namespaced'],
        ['ClusterIssuer', 'Cluster'],
      ]) {
        const [group, plural] = ['cert-manager.io', `${kind.toLowerCase()}s`];
        f.add('apiextensions.k8s.io/v1/CustomResourceDefinition', undefined, `${plural}.${group}`, {
          spec: { ...f.crd.spec, group, scope, names: { kind, plural } },
        });
      }
      f.add('cert-manager.io/v1/Issuer', 'widgets', 'internal-ca', { spec: {}, status: f.resource.status });
    },
    wordings: ['issuer.cert-manager.io "internal-cas" not found', 'Referenced Issuer "internal-cas" does not exist'],
    root: 'reconcile/object-missing:Issuer/widgets/internal-cas',
    summary: /Issuer widgets\/internal-ca exists/,
  },
  {
    name: 'a missing resource of any other kind',
    stage: (f) => f.add(addKind(f, 'Vault'), 'widgets', 'prod-vault', { status: { phase: 'Ready' } }),
    wordings: [
      'get backend: vaults.widget.example.com "prod-valt" not found',
      'unable to find Vault widgets/prod-valt',
    ],
    root: 'reconcile/object-missing:Vault/widgets/prod-valt',
    summary: /Vault widgets\/prod-vault exists/,
  },
  {
    name: 'a ResourceQuota',
    stage: (f) =>
      f.add('v1/ResourceQuota', 'widgets', 'compute', {
        status: { hard: { 'limits.memory': '8Gi' }, used: { 'limits.memory': '7Gi' } },
      }),
    wordings: [
      `creating pod: pods "first-0" is forbidden: ${QUOTA}`,
      `Failure executing: POST at: https://10.96.0.1:443/api/v1/namespaces/widgets/pods. Message: pods "first-0" is forbidden: ${QUOTA}.`,
    ],
    root: 'workload/quota-exceeded:ResourceQuota/widgets/compute',
    summary: /7Gi.*8Gi/,
  },
  {
    name: 'a StatefulSet that cannot pull',
    stage: cannotPull,
    wordings: ['StatefulSet widgets/first-db is not ready', 'timed out waiting for pod "first-db-0"'],
    root: 'workload/image-pull:StatefulSet/widgets/first-db',
    summary: /example.com\/db:9.9/,
  },
  {
    name: 'a Pending claim',
    stage: pendingClaim,
    wordings: ['PersistentVolumeClaim "first-data" is not bound', 'still waiting for pvc widgets/first-data'],
    root: 'workload/claim-pending:PersistentVolumeClaim/widgets/first-data',
    summary: /first-data/,
  },
  {
    name: 'the Service of an OOM-killed operator',
    stage: oomKilledStore,
    wordings: [
      'download failed: Get "http://store.stores.svc.cluster.local./a.tgz": dial tcp 10.96.0.77:80: connect: connection refused',
      'rpc error: code = Unavailable desc = transport: Error while dialing: dial tcp 10.96.0.77:80: connect: connection refused',
      'java.net.ConnectException: Connection refused: store.stores.svc/10.96.0.77:80',
    ],
    root: 'workload/oom-killed:Deployment/stores/store-operator',
    summary: /128Mi/,
  },
];

describe.each(FAULTS)('$name', ({ stage, wordings, root, summary }) => {
  const stagings = wordings.flatMap((text) => Object.keys(SOURCES).map((source) => [source, text]));
  test.for(stagings)('is the one root, from %s: %s', ([source, text]) => {
    const roots = rootsAfter((f) => {
      stage(f);
      SOURCES[source](f, text);
    });
    expect(roots.map(({ id }) => id.split(':').slice(0, 2).join(':'))).toEqual([root]);
    expect(roots[0].summary).toMatch(summary);
  });
});

describe('one RBAC refusal', () => {
  const wordings = [
    `failed to create Service: ${REFUSAL}`,
    `Failure executing: POST. Message: ${REFUSAL}. Received status: Status(code=403)`,
  ];
  const stagings = wordings.flatMap((text) => Object.keys(SOURCES).map((source) => [source, text]));
  test.for(stagings)('gives the same grant from %s: %s', ([source, text]) => {
    const roots = rootsAfter((f) => SOURCES[source](f, text.replace('namespace "widgets"', 'namespace "shop"')));
    expect(idsOf(roots)).toEqual(['reconcile/forbidden:ServiceAccount/widgets/widget-operator']);
    expect(roots[0].fix.commands).toEqual([
      `kubectl --context fixture patch clusterrole/widget-operator --type=json -p '[{"op":"add","path":"/rules/-","value":{"apiGroups":[""],"resources":["services"],"verbs":["create"]}}]'`,
    ]);
  });
});

describe('a resource that says only that it is not ready', () => {
  test.for([
    ['workload/image-pull', cannotPull],
    ['workload/claim-pending', pendingClaim],
  ])('stands beneath %s of what it owns', ([code, stage]) => {
    const roots = rootsAfter((f) => {
      stage(f);
      says('Ready', 'False', 'NotReady')(f);
    });
    expect(roots.map((root) => root.code)).toEqual([code]);
  });
});

test('Ready=Unknown and Reconciling=True for five hours is stalled', () => {
  const roots = rootsAfter((f) => {
    says('Ready', 'Unknown', 'Progressing', '5h')(f);
    f.resource.status.conditions.push({ type: 'Reconciling', status: 'True', lastTransitionTime: f.ago('5h') });
  });
  expect(idsOf(roots)).toEqual(['reconcile/stalled:Widget/widgets/first']);
});

describe('work that waits is noticed without any error', () => {
  test('a resource that falls behind its siblings', () => {
    const roots = rootsAfter((f) => {
      for (const [index, ago] of ['9h', '1m', '2m', '1m', '3m', '2m'].entries())
        f.add(WIDGET, 'shop', `w${index}`, { status: { ...f.resource.status, lastSyncTime: f.ago(ago) } });
    });
    expect(idsOf(roots)).toEqual(['reconcile/stalled:Widget/shop/w0']);
  });

  test('a resource that falls behind its spec', () => {
    const roots = rootsAfter((f) => {
      f.resource.metadata.managedFields = [{ manager: 'kubectl', time: f.ago('5h') }];
      f.resource.spec.version = '2.0.0';
      f.resource.status.currentVersion = '1.9.0';
    });
    expect(idsOf(roots)).toEqual(['reconcile/stalled:Widget/widgets/first']);
  });
});

describe('peers', () => {
  test.for([
    'connect failed: cannot initialize the provider: the licence server has revoked this key',
    'cannot get credentials: operation error STS: AssumeRoleWithWebIdentity, InvalidIdentityToken',
  ])('one message on 300 kinds is one root: %s', (message) => {
    const roots = rootsAfter((f) => {
      for (let index = 0; index < 300; index += 1)
        f.add(addKind(f, `Part${index}`), 'widgets', `p${index}`, { status: { conditions: notReady(f, message) } });
    });
    expect(roots).toMatchObject([{ code: 'reconcile/shared-error', summary: expect.stringContaining('300 kinds') }]);
  });

  test('one error in many workloads is one root', () => {
    const error = 'Get "https://10.96.0.1:443/api/v1/pods": dial tcp 10.96.0.1:443: i/o timeout';
    const roots = rootsAfter((f) => {
      for (const stem of ['gadget', 'gizmo', 'sprocket', 'lever'])
        f.log(failing(error, { namespace: `${stem}s` }), { times: 30, pod: f.operator(stem).pod });
    });
    expect(idsOf(roots)).toEqual(['reconcile/shared-error:Service/default/kubernetes:timeout']);
  });

  test('two installs that fight are one root', () => {
    const roots = rootsAfter((f) => {
      addRival(f);
      const { set } = addStatefulSet(f, { waiting: { reason: 'ContainerCreating' } });
      Object.assign(set.metadata, { generation: 4000, managedFields: [{ manager: 'manager', time: f.ago('1s') }] });
      says('Available', 'False', 'NoPodReady')(f);
    });
    expect(idsOf(roots)).toEqual(['reconcile/competing-installs:Deployment/team/rival-operator']);
  });
});

describe('an operator that has stopped all its work is critical, though its pod is ready', () => {
  test('when it may not list its own kind', () => {
    const roots = rootsAfter((f) => {
      f.role.rules[0].verbs = ['get', 'update'];
      const refusal = `widgets.widget.example.com is forbidden: ${USER} cannot list resource "widgets" in API group "widget.example.com" at the cluster scope`;
      f.log(`E0101 10:00:00.000000       1 reflector.go:1] Failed to watch *v1.Widget: ${refusal}`, { times: 30 });
    });
    expect(roots).toMatchObject([{ code: 'reconcile/forbidden', severity: 'critical' }]);
  });

  test('when every resource waits, and nothing is logged', () => {
    const roots = rootsAfter((f) => {
      threeEdited('3h')(f);
      blankIn('shop')(f);
    });
    expect(roots).toMatchObject([
      { severity: 'critical', confidence: 'likely', object: { kind: 'Deployment', name: 'widget-operator' } },
    ]);
  });
});

describe.each([
  'admission webhook "policy.example.com" denied the request: the field spec.size is deprecated',
  'configmaps "first" is forbidden: unable to create new content in namespace shop because it is being terminated',
  'Internal error occurred: failed calling webhook "gone.example.com": failed to call webhook: Post "https://gone.other.svc:443/v": EOF',
  'no matches for kind "Widget" in version "widget.example.com/v1"',
  'the server is currently unable to handle the request',
])('logged 30 times, this is not healthy: %s', (error) => {
  test.for([
    ['about a resource', failing(error)],
    ['about nothing', JSON.stringify({ level: 'error', msg: 'sync failed', error })],
  ])('%s', ([, line]) => {
    const fixture = new Fixture();
    fixture.log(line, { times: 30 });
    const { report } = fixture.diagnose();
    expect(report.operators[0].signals.reconcile.status).not.toBe('healthy');
    expect(report.findings.map(({ code }) => code)).toEqual(['reconcile/persistent-error']);
  });
});
