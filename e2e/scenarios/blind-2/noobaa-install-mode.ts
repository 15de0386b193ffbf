import { ago, manifest, refTo, scenario } from '@/e2e/lab';
import { HOUR } from '@/lib/text/time';
import { atLatest, Olm } from '../olm/_olm';

export default scenario({
  title: 'An operator that supports only its own namespace is subscribed under a global OperatorGroup',
  source: 'https://github.com/operator-framework/community-operators/issues/517',
  async stage(lab) {
    const olm = await Olm.in(lab, 'operators');
    const name = 'noobaa-operator.v0.1.0';
    await lab.crd({ group: 'noobaa.io', kind: 'NooBaa', versions: ['v1alpha1'] });
    const failed = {
      phase: 'Failed',
      reason: 'UnsupportedOperatorGroup',
      message: 'AllNamespaces InstallModeType not supported, cannot configure to watch all namespaces',
      lastTransitionTime: ago(HOUR),
    };
    const labels = { app: 'noobaa' };
    const csv = await lab.apply(
      manifest('operators.coreos.com/v1alpha1/ClusterServiceVersion', olm.namespace, name, {
        metadata: {
          annotations: {
            'olm.operatorGroup': 'global-operators',
            'olm.operatorNamespace': olm.namespace,
            'olm.targetNamespaces': '',
          },
        },
        spec: {
          version: '0.1.0',
          installModes: ['OwnNamespace', 'SingleNamespace', 'MultiNamespace', 'AllNamespaces'].map((type) => ({
            type,
            supported: type === 'OwnNamespace',
          })),
          customresourcedefinitions: { owned: [{ name: 'noobaas.noobaa.io', kind: 'NooBaa', version: 'v1alpha1' }] },
          install: {
            strategy: 'deployment',
            spec: {
              deployments: [
                {
                  name: 'noobaa-operator',
                  spec: {
                    selector: { matchLabels: labels },
                    template: {
                      metadata: { labels },
                      spec: { containers: [{ name: 'noobaa-operator', image: 'noobaa/noobaa-operator:0.1.0' }] },
                    },
                  },
                },
              ],
            },
          },
        },
        status: { ...failed, conditions: [failed] },
      }),
    );
    await olm.plan('install-7x2kq', [name], { phase: 'Complete' });
    const subscription = await olm.subscription('my-noobaa-operator', atLatest(name), {
      name: 'noobaa-operator',
      channel: 'alpha',
    });
    await lab.warn(csv, failed.reason, failed.message);
    return {
      roots: [
        {
          object: refTo(subscription),
          alsoAt: [refTo(csv), { kind: 'OperatorGroup', namespace: olm.namespace, name: 'global-operators' }],
          says: [/AllNamespaces|all namespaces|install ?mode/i],
        },
      ],
    };
  },
});
