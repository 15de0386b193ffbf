import { refTo, scenario } from '@/e2e/lab';
import { atLatest, condition, Olm } from './_olm';
import { pendingCsv } from './_pending-csv';

const NAME = 'nexus-operator';
const CSV = `${NAME}.v0.5.0`;
const MESSAGE = 'the server could not find the requested resource';

export default scenario({
  title: 'A bundle carries a ServiceMonitor into a cluster that has no such kind',
  source: 'https://github.com/operator-framework/operator-lifecycle-manager/issues/1957',
  async stage(lab) {
    const olm = await Olm.in(lab, 'nexus-operators');
    const { name: sourceName, namespace: sourceNamespace } = olm.catalog.metadata;
    const step = (group: string, version: string, kind: string, name: string, status: string) => ({
      resolving: CSV,
      resource: { group, version, kind, name, sourceName, sourceNamespace },
      status,
    });
    const plan = await olm.plan('install-s8q4j', [CSV], {
      phase: 'Failed',
      conditions: [condition('Installed', 'InstallComponentFailed', MESSAGE, 'False')],
      plan: [
        step('operators.coreos.com', 'v1alpha1', 'ClusterServiceVersion', CSV, 'Present'),
        step('apiextensions.k8s.io', 'v1beta1', 'CustomResourceDefinition', 'nexus.apps.m88i.io', 'Present'),
        step('monitoring.coreos.com', 'v1', 'ServiceMonitor', `${NAME}-controller-manager-metrics-monitor`, 'Unknown'),
        step('rbac.authorization.k8s.io', 'v1', 'ClusterRole', `${CSV}-7c9d5b8f6`, 'Unknown'),
        step('rbac.authorization.k8s.io', 'v1', 'ClusterRoleBinding', `${CSV}-7c9d5b8f6`, 'Unknown'),
      ],
    });
    const rule = { verbs: ['create', 'get', 'list', 'watch'], apiGroups: ['apps.m88i.io'], resources: ['nexus'] };
    const csv = await pendingCsv(lab, olm.namespace, CSV, NAME, {
      kind: 'ServiceAccount',
      name: 'default',
      status: 'PresentNotSatisfied',
      message: 'Policy rule not satisfied for service account',
      dependents: [
        {
          group: 'rbac.authorization.k8s.io',
          version: 'v1',
          kind: 'PolicyRule',
          status: 'NotSatisfied',
          message: `cluster rule:${JSON.stringify(rule)}`,
        },
      ],
    });
    await olm.subscription(NAME, {
      ...atLatest(CSV),
      installPlanRef: { name: plan.metadata.name, namespace: olm.namespace },
      conditions: [condition('InstallPlanFailed', 'InstallComponentFailed', MESSAGE)],
    });
    return {
      roots: [
        {
          code: 'olm/plan-failed',
          object: refTo(plan),
          says: ['ServiceMonitor'],
          fix: ['Install the CRD', 'new plan'],
        },
      ],
      async repair() {
        await Promise.all([lab.api.delete(plan), lab.api.delete(csv)]);
        await olm.install(NAME, '0.5.0');
        await olm.subscription(NAME, { ...atLatest(CSV), installPlanRef: null, conditions: [] });
      },
    };
  },
});
