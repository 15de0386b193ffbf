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
