import type { Ref } from '@/lib/snapshot/objects';

type Pattern = string | RegExp;

/** The cause and remedy of a state's `expected.json`, as a finding. */
export interface Answer {
  code: string;
  object: Ref;
  /** Each must occur in the summary or the evidence. */
  says: Pattern[];
  /** Each must occur in the fix's summary or its commands. */
  fix: Pattern[];
  /** Captured before the default grace ran out, so it is judged without one. */
  isYoung?: boolean;
}

function root(code: string, object: string, says: Pattern[], fix: Pattern[]): Answer {
  const [kind = '', ...rest] = object.split('/');
  return { code, object: { kind, namespace: rest.at(-2), name: rest.at(-1) ?? '' }, says, fix };
}

const young = (answer: Answer): Answer => ({ ...answer, isYoung: true });

const KUEUE = 'Deployment/kueue-system/kueue-controller-manager';
const KUEUE_SECRET = 'Secret/kueue-system/kueue-webhook-server-cert';
const SCYLLA_SECRET = 'Secret/scylla-operator/scylla-operator-serving-cert';
const SCALE_UP = /scale .*--replicas=1/;
const INSTALL_CRD = /(install|apply).* CRD/i;
const REISSUE = /restore|reissue|issue .*again|new certificate/i;

const kueueFrozen = root(
  'workload/not-ready',
  KUEUE,
  ['frozen'],
  [/(delete pod|rollout restart deployment)\/kueue-controller-manager/],
);
const scyllaFrozen = root(
  'lease/expired',
  'Lease/scylla-operator/scylla-operator-lock',
  [/renew/],
  [/(delete pod|rollout restart deployment)\/scylla-operator/],
);
const keyMismatch = root('certificate/key-mismatch', SCYLLA_SECRET, [/key.*not (match|belong)/], [REISSUE]);
const secretDeleted = root(
  'certificate/secret-missing',
  KUEUE_SECRET,
  ['kueue-webhook-server-cert'],
  [/(create|make) the Secret/i, 'empty'],
);

/** The namespaces of each operator, and of the resources that it manages. */
export const NAMESPACES: Record<string, RegExp> = {
  gatekeeper: /^gatekeeper-system$/,
  'kube-controller-manager': /^cron/,
  kueue: /^(kueue-system|team-a)$/,
  olm: /^(olm|app-.*)$/,
  'scylla-operator': /^(scylla-.*|db-.*)$/,
};

export const HARMLESS = [
  'gatekeeper/healthy',
  'gatekeeper/just-installed',
  'gatekeeper/secret-corrupted',
  'kube-controller-manager/healthy',
  'kueue/ca-bundle-overwritten',
  'kueue/healthy',
  'olm/apiservice-ca-overwritten',
  'olm/healthy',
  'scylla-operator/healthy',
];

/** Faults that opvitals does not find. They must get no other cause. */
export const MISSED = [
  // Shows only in the operator's own metrics.
  'kueue/throttled',
];

export const ANSWERS: Record<string, Answer> = {
  'gatekeeper/constraint-refuses-operator-pods': root(
    'reconcile/admission-denied',
    'K8sRequiredLabels/pods-need-owner',
    ['app-widgets/widgets'],
    [/exempt|label/i],
  ),
  'gatekeeper/stopped': root(
    'workload/scaled-to-zero',
    'Deployment/gatekeeper-system/gatekeeper-controller-manager',
    [/scaled to (0|zero)|0 replicas/],
    [SCALE_UP],
  ),
  'gatekeeper/template-does-not-compile': root(
    'reconcile/resource-failing',
    'ConstraintTemplate/k8sallowedrepos',
    ['undefined function'],
    ['k8sallowedrepos'],
  ),
  'gatekeeper/watched-crd-deleted': root(
    'reconcile/crd-missing',
    'CustomResourceDefinition/assign.mutations.gatekeeper.sh',
    [/assign/i],
    [INSTALL_CRD],
  ),

  'kueue/child-create-forbidden': root(
    'reconcile/forbidden',
    'ServiceAccount/kueue-system/kueue-controller-manager',
    [/create.* workloads/],
    [/create.*workloads|workloads.*create/],
  ),
  'kueue/leader-frozen': kueueFrozen,
  'kueue/leader-frozen-after-other-fault': kueueFrozen,
  'kueue/lease-update-forbidden': root(
    'lease/forbidden',
    'Role/kueue-system/kueue-leader-election-role',
    [/update/],
    [/update/],
  ),
  'kueue/list-forbidden': root(
    'reconcile/forbidden',
    'ClusterRole/kueue-manager-role',
    [/list.* limitranges/],
    [/list.*limitranges|limitranges.*list/],
  ),
  'kueue/policy-refuses-children': root(
    'reconcile/admission-denied',
    'ValidatingAdmissionPolicy/require-cost-center',
    ['require-cost-center'],
    [/exempt|binding/i],
  ),
  'kueue/queue-inactive': root('reconcile/object-missing', 'ResourceFlavor/h100', ['h100'], [/create/i]),
  'kueue/secret-deleted': secretDeleted,
  'kueue/secret-deleted-restarted': { ...secretDeleted, code: 'workload/missing-config' },
  'kueue/stopped-with-finalizers': root(
    'workload/scaled-to-zero',
    KUEUE,
    [/scaled to (0|zero)|0 replicas/],
    [SCALE_UP],
  ),
  'kueue/watched-crd-deleted': root(
    'reconcile/crd-missing',
    'CustomResourceDefinition/admissionchecks.kueue.x-k8s.io',
    [/admissioncheck/i],
    [INSTALL_CRD],
  ),

  'olm/catalog-frozen': root('olm/catalog-unreachable', 'CatalogSource/olm/community', ['community'], [/delete pod/]),
  'olm/catalog-operator-stopped': root(
    'workload/scaled-to-zero',
    'Deployment/olm/catalog-operator',
    [/scaled to (0|zero)|0 replicas/],
    [SCALE_UP],
  ),
  'olm/channel-not-found': root('olm/channel-not-found', 'Subscription/app-channel/gadgets', ['fast'], [/channel/]),
  'olm/dependency-missing': root(
    'olm/dependency-missing',
    'Subscription/app-sprockets/sprockets',
    ['chains'],
    [/catalog/i],
  ),
  'olm/install-mode-unsupported': young(
    root('olm/operator-group-unfit', 'OperatorGroup/app-pulleys/app-pulleys', ['AllNamespaces'], ['targetNamespaces']),
  ),
  'olm/no-operator-group': root(
    'olm/operator-group-missing',
    'Namespace/app-gadgets',
    ['no OperatorGroup'],
    [/create.* OperatorGroup/i],
  ),
  'olm/olm-operator-stopped': root(
    'workload/scaled-to-zero',
    'Deployment/olm/olm-operator',
    [/scaled to (0|zero)|0 replicas/],
    [SCALE_UP],
  ),
  'olm/orphaned-csv': root(
    'olm/orphaned-csv',
    'ClusterServiceVersion/app-gears/gears.v1.0.0',
    ['gears.v1.0.0'],
    [/delete .*gears\.v1\.0\.0/],
  ),
  'olm/quota-refuses-deployment': root(
    'workload/quota-exceeded',
    'ResourceQuota/app-valves/no-deployments',
    ['count/deployments.apps'],
    [/raise/i],
  ),
  'olm/two-operator-groups': root(
    'olm/operator-group-doubled',
    'OperatorGroup/app-double/second',
    [/(2|two) OperatorGroups/],
    [/delete/i],
  ),

  'scylla-operator/ca-bundle-overwritten': root(
    'certificate/untrusted',
    'ValidatingWebhookConfiguration/scylla-operator',
    ['caBundle'],
    ['scylla-operator-serving-cert'],
  ),
  'scylla-operator/child-create-forbidden': root(
    'reconcile/forbidden',
    'ServiceAccount/scylla-operator/scylla-operator',
    [/create.* statefulsets/],
    [/create.*statefulsets|statefulsets.*create/],
  ),
  'scylla-operator/leader-frozen': scyllaFrozen,
  'scylla-operator/leader-frozen-early': young(scyllaFrozen),
  'scylla-operator/list-forbidden': root(
    'reconcile/forbidden',
    'ClusterRole/scylladb:controller:aggregate-to-operator',
    [/list.* poddisruptionbudgets/],
    [/list.*poddisruptionbudgets|poddisruptionbudgets.*list/],
  ),
  'scylla-operator/quota-refuses-children': root(
    'workload/quota-exceeded',
    'ResourceQuota/db-quota/no-services',
    ['services'],
    [/raise/i],
  ),
  'scylla-operator/secret-key-mismatch': keyMismatch,
  'scylla-operator/secret-key-mismatch-restarted': keyMismatch,
  'scylla-operator/service-name-taken': root(
    'reconcile/name-taken',
    'Service/db-logs2/logs-client',
    ['logs-client'],
    [/delete|rename/i],
  ),
  'scylla-operator/two-copies': root(
    'reconcile/competing-installs',
    'Deployment/scylla-canary/scylla-operator',
    ['scylla-canary'],
    [/remove|scale/i],
  ),
  'scylla-operator/watched-crd-deleted': root(
    'reconcile/crd-missing',
    'CustomResourceDefinition/servicemonitors.monitoring.coreos.com',
    [/servicemonitor/i],
    [INSTALL_CRD],
  ),
};
