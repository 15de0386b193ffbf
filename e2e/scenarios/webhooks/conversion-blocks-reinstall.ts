import { ago, failure, manifest, refTo, scenario, until } from '@/e2e/lab';
import { crdManifest } from '@/e2e/lab/crds';
import { MINUTE } from '@/lib/text/time';

const OLM = 'operators.coreos.com';
const CSV = 'devworkspace-operator.v0.15.2';

export default scenario({
  title: "A reinstall fails because the CRD still converts through the uninstalled operator's Service",
  source: 'https://github.com/operator-framework/operator-lifecycle-manager/issues/2830',
  async stage(lab) {
    await lab.install('olm');
    const options = { group: 'workspace.devfile.io', kind: 'DevWorkspace', versions: ['v1alpha2', 'v1alpha1'] };
    const operator = await lab.operator({
      name: 'devworkspace-controller-manager',
      namespace: 'devworkspace',
      crd: options,
      lock: [],
      webhook: { service: 'devworkspace-controller-manager-service' },
    });
    const { webhook, namespace } = operator;
    const crd = crdManifest(options);
    await lab.api.delete(webhook.configuration);
    await webhook.convert(crd);
    await operator.resource('code-latest');
    const { cluster, election } = operator.rbac;
    const owned = [operator.object, webhook.service, webhook.secret, ...[cluster, election].flatMap(Object.values)];
    for (const object of owned) await lab.api.delete(object);
    await until('its pods to go', () => operator.pods.length === 0);
    const error = await failure('not found', () => lab.api.list(`${options.group}/v1alpha1/DevWorkspace`));

    const message = `error validating existing CRs against new CRD's schema for "${crd.metadata.name}": error listing resources in GroupVersionResource schema.GroupVersionResource{Group:"${options.group}", Version:"v1alpha1", Resource:"devworkspaces"}: ${error}`;
    const failed = { reason: 'InstallComponentFailed', message, lastTransitionTime: ago(10 * MINUTE) };
    await lab.apply(
      manifest(`${OLM}/v1alpha1/CatalogSource`, namespace, 'devworkspace-catalog', {
        spec: { sourceType: 'grpc', image: 'quay.io/devfile/devworkspace-operator-index:release' },
        status: { connectionState: { lastObservedState: 'READY' } },
      }),
    );
    await lab.apply(manifest(`${OLM}/v1/OperatorGroup`, namespace, 'all', { spec: {}, status: { namespaces: [''] } }));
    const plan = await lab.apply(
      manifest(`${OLM}/v1alpha1/InstallPlan`, namespace, 'install-7xk2p', {
        spec: { approval: 'Automatic', approved: true, clusterServiceVersionNames: [CSV] },
        status: { phase: 'Failed', message, conditions: [{ type: 'Installed', status: 'False', ...failed }] },
      }),
    );
    const subscription = await lab.apply(
      manifest(`${OLM}/v1alpha1/Subscription`, namespace, 'devworkspace-operator', {
        spec: {
          name: 'devworkspace-operator',
          channel: 'fast',
          source: 'devworkspace-catalog',
          sourceNamespace: namespace,
        },
        status: {
          state: 'UpgradePending',
          currentCSV: CSV,
          installPlanRef: refTo(plan),
          conditions: [{ type: 'InstallPlanFailed', status: 'True', ...failed }],
        },
      }),
    );
    return {
      roots: [
        {
          code: 'webhook/service-missing',
          object: refTo(crd),
          says: [webhook.serviceRef.name],
          fix: [`patch customresourcedefinition/${crd.metadata.name}`, '"strategy":"None"'],
        },
      ],
      async repair() {
        await lab.api.patch(crd, { spec: { conversion: { strategy: 'None', webhook: null } } });
        await lab.api.delete(plan);
        await lab.api.delete(subscription);
      },
    };
  },
});
