import { klog, manifest, scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';

export default scenario({
  title: "OLM v1 hangs, with no status, because the installer's account may not watch what it installed",
  source: 'https://github.com/operator-framework/operator-controller/issues/1192',
  async stage(lab) {
    const [namespace] = await Promise.all([lab.namespace('zookeeper-operator-system'), lab.install('olm-v1')]);
    const name = 'zookeeper-operator-installer';
    const account = await lab.apply(manifest('v1/ServiceAccount', namespace, name));
    const controller = await lab.operator({
      name: 'operator-controller-controller-manager',
      namespace: 'olmv1-system',
      image: 'quay.io/operator-framework/operator-controller:v0.13.0',
      rules: [{ apiGroups: ['olm.operatorframework.io'], resources: ['clusterextensions'], verbs: ['*'] }],
    });
    const source = { sourceType: 'Catalog', catalog: { packageName: 'zookeeper-operator', version: '0.17.9' } };
    const extension = await lab.apply(
      manifest('olm.operatorframework.io/v1/ClusterExtension', undefined, lab.name('zookeeper-operator'), {
        spec: { namespace, serviceAccount: { name }, source },
      }),
    );
    const at = 'pkg/cache/internal/informers.go:106';
    const error = `failed to list /v1, Kind=ServiceAccount: serviceaccounts is forbidden: User "system:serviceaccount:${namespace}:${name}" cannot list resource "serviceaccounts" in API group "" at the cluster scope`;
    const unhandled = JSON.stringify(`${at}: Failed to watch /v1, Kind=ServiceAccount: ${error}`);
    const lines = [
      klog('W', `${at}: ${error}`, 'reflector.go:561'),
      klog('E', `"Unhandled Error" err=${unhandled} logger="UnhandledError"`, 'reflector.go:158'),
    ];
    const stop = await controller.keepLogging((now) => lines.map((line) => line(now)).join('\n'));
    return {
      roots: [
        {
          code: 'reconcile/forbidden',
          object: refOf(account),
          says: [name, 'serviceaccounts'],
          fix: [
            '"resources":["serviceaccounts"],"verbs":["get","list","watch"]',
            `--serviceaccount=${namespace}:${name}`,
          ],
        },
      ],
      async repair() {
        stop();
        await Promise.all([lab.api.delete(extension), controller.repair()]);
      },
    };
  },
});
