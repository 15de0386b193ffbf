import { ago, manifest, refTo, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { atLatest, Olm } from './_olm';

const NAME = 'zhenjin-operator';
const MESSAGE = 'intersecting operatorgroups provide the same apis';

export default scenario({
  title: 'Two versions of one operator are installed for all namespaces, each from its own',
  source: 'https://github.com/operator-framework/operator-sdk/issues/4116',
  async stage(lab) {
    const [first, second] = await Promise.all([Olm.in(lab, 'zhenjin'), Olm.in(lab, 'zhenjin-next')]);
    const installed = await first.install(NAME, '0.0.1');
    const groupOf = ({ namespace }: Olm) =>
      manifest('operators.coreos.com/v1/OperatorGroup', namespace, 'global-operators');
    const membership = ({ namespace }: Olm) => ({
      'olm.operatorGroup': 'global-operators',
      'olm.operatorNamespace': namespace,
      'olm.targetNamespaces': '',
    });
    const { group, kind } = installed.operator.crd;
    await lab.api.patch(groupOf(first), { metadata: { annotations: { 'olm.providedAPIs': `${kind}.v1.${group}` } } });
    await lab.api.patch(installed.csv, { metadata: { annotations: membership(first) } });
    await Promise.all([first, second].map((olm) => lab.api.setStatus(groupOf(olm), { namespaces: [''] })));

    const reason = 'InterOperatorGroupOwnerConflict';
    const csv = await lab.apply(
      manifest('operators.coreos.com/v1alpha1/ClusterServiceVersion', second.namespace, `${NAME}.v0.0.2`, {
        metadata: { annotations: membership(second) },
        spec: { ...installed.csv.spec, version: '0.0.2' },
        status: { phase: 'Failed', reason, message: MESSAGE, lastTransitionTime: ago(30 * MINUTE) },
      }),
    );
    await lab.warn(csv, reason, MESSAGE);
    const subscription = await second.subscription(NAME, atLatest(csv.metadata.name));
    return {
      roots: [
        {
          code: 'olm/csv-not-ready',
          object: refTo(csv),
          alsoAt: [subscription, groupOf(second), groupOf(first), installed.csv, installed.subscription].map(refTo),
          says: [new RegExp(`${first.namespace}(?!-)`)],
          fix: ['Uninstall one of the two'],
        },
      ],
      repair: () => Promise.all([lab.api.delete(subscription), lab.api.delete(csv)]),
    };
  },
});
