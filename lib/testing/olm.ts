const API = 'operators.coreos.com/v1alpha1';

/** Makes the fixture's operator one that OLM has installed: adds `catalog`, `group`, `subscription` and `csv`. */
export function underOlm(fixture) {
  const condition = (type, reason, message, status = 'True') => ({
    type,
    status,
    reason,
    message,
    lastTransitionTime: fixture.ago('30m'),
  });
  const subscribe = (name, status = {}, spec = {}) =>
    fixture.add(`${API}/Subscription`, 'widgets', name, {
      spec: { name, channel: 'stable', source: 'main', sourceNamespace: 'olm', ...spec },
      status: { conditions: [], catalogHealth: [{ catalogSourceRef: { namespace: 'olm', name: 'main' } }], ...status },
    });
  const addCsv = (name, status, spec = {}) =>
    fixture.add(`${API}/ClusterServiceVersion`, 'widgets', name, {
      spec: {
        installModes: [{ type: 'AllNamespaces', supported: true }],
        customresourcedefinitions: { owned: [{ name: fixture.crd.metadata.name, kind: 'Widget' }] },
        install: { spec: { deployments: [{ name: 'widget-operator' }] } },
        ...spec,
      },
      status: { lastTransitionTime: fixture.ago('30m'), ...status },
    });
  const addCatalog = (namespace, name, lastObservedState, spec = { image: 'example.com/index:1' }) =>
    fixture.add(`${API}/CatalogSource`, namespace, name, {
      spec,
      status: { connectionState: { lastObservedState, lastConnect: fixture.ago('30m') } },
    });
  const addGroup = (name) => fixture.add('operators.coreos.com/v1/OperatorGroup', 'widgets', name, { spec: {} });

  const subscription = subscribe('widget', {
    state: 'AtLatestKnown',
    currentCSV: 'widget.v1.0.0',
    installedCSV: 'widget.v1.0.0',
  });
  return {
    condition,
    subscribe,
    addCsv,
    addCatalog,
    addGroup,
    subscription,
    catalog: addCatalog('olm', 'main', 'READY'),
    group: addGroup('group'),
    csv: addCsv('widget.v1.0.0', { phase: 'Succeeded' }),

    /** Stamps a resolver error on every Subscription, as OLM does. */
    resolverSays(message) {
      for (const { kind, status } of fixture.objects)
        if (kind === 'Subscription')
          status.conditions.push(condition('ResolutionFailed', 'ConstraintsNotSatisfiable', message));
    },

    /** Has a Subscription wait for a plan. */
    planFor(waiting, csv, status, spec = {}) {
      Object.assign(waiting.status, {
        state: 'UpgradePending',
        currentCSV: csv,
        installPlanRef: { name: 'install-x' },
      });
      return fixture.add(`${API}/InstallPlan`, 'widgets', 'install-x', {
        spec: { approval: 'Automatic', approved: true, clusterServiceVersionNames: [csv], ...spec },
        status,
      });
    },
  };
}

/** A case's `stage`, given the fixture and what `underOlm` returns. */
export function withOlm(stage = () => {}) {
  return (fixture) => stage(fixture, underOlm(fixture));
}

export const NEXT = 'widget.v1.1.0';

const MANUAL = { approval: 'Manual', approved: false };

export const csvIs = (status, then = () => {}) =>
  withOlm((f, olm) => {
    Object.assign(olm.csv.status, status);
    then(f, olm);
  });

export const WAITING = { phase: 'Installing', reason: 'InstallWaiting' };

export const failPlan = (olm, message, csv = NEXT) =>
  olm.planFor(olm.subscription, csv, {
    phase: 'Failed',
    conditions: [olm.condition('Installed', 'InstallComponentFailed', message, 'False')],
  });

export const pendingApproval = (own, sibling) =>
  withOlm((_, olm) => {
    olm.subscription.spec.installPlanApproval = sibling;
    olm.planFor(
      olm.subscribe('gadget', {}, { installPlanApproval: own }),
      'gadget.v2.0.0',
      { phase: 'RequiresApproval' },
      MANUAL,
    );
  });

export const INSTALLED = '@existing/widgets//widget.v1.0.0';

export const GADGET = 'main/olm/stable/gadget.v2.0.0';

export const unsatisfiable = (...clauses) => `constraints not satisfiable: ${clauses.join(', ')}`;

export const ofGadget = (clause) =>
  unsatisfiable('subscription gadget exists', `${clause} in the catalog referenced by subscription gadget`);

/** A new Subscription beside the installed one, and what the resolver says of it. */
export const gadget = (message, spec = {}, then = () => {}) =>
  withOlm((f, olm) => {
    olm.subscribe('gadget', {}, spec);
    olm.resolverSays(message);
    then(f, olm);
  });

export const disconnect = (_, { catalog }) =>
  Object.assign(catalog.status.connectionState, { lastObservedState: 'TRANSIENT_FAILURE' });

export const NO_PACKAGE = ofGadget('no operators found in package gadget');

export const WANTS = `subscription gadget requires ${GADGET}`;

export const CONFLICT = unsatisfiable(
  WANTS,
  `subscription widget requires ${INSTALLED}`,
  `${INSTALLED} and ${GADGET} provide Widget (widget.example.com/v1)`,
);

const V1 = 'olm.operatorframework.io/v1';

/** Conditions written as `Type=Status/Reason: message`. */
const statusOf = (f, lines, ago = '30m') => ({
  conditions: lines.map((line) => {
    const [, type, status, reason, message] = /^(\w+)=(\w+)(?:\/(\w+))?(?:: (.*))?$/.exec(line);
    return { type, status, reason, message, lastTransitionTime: f.ago(ago) };
  }),
});

export const extension =
  (conditions, catalog = {}) =>
  (f) =>
    f.add(`${V1}/ClusterExtension`, undefined, 'gadget', {
      spec: {
        namespace: 'widgets',
        serviceAccount: { name: 'widget-operator' },
        source: { catalog: { packageName: 'gadget', ...catalog } },
      },
      status: statusOf(f, conditions),
    });

export const clusterCatalog =
  (...conditions) =>
  (f) =>
    f.add(`${V1}/ClusterCatalog`, undefined, 'main', { status: statusOf(f, conditions) });

export const clusterOperator = (conditions, ago) => (f) =>
  f.add('config.openshift.io/v1/ClusterOperator', undefined, 'widget', {
    status: { ...statusOf(f, conditions, ago), relatedObjects: [{ resource: 'namespaces', name: 'widgets' }] },
  });

export const WELL = ['Available=True', 'Degraded=False', 'Progressing=True', 'Upgradeable=True'];

export function stopCatalogOperator(fixture) {
  const { deployment, pod } = fixture.operator('catalog', 'olm');
  Object.assign(deployment, { spec: { ...deployment.spec, replicas: 0 }, status: {} });
  fixture.remove(pod);
}
