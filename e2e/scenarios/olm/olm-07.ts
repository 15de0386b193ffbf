import { manifest, scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { condition } from './_olm';

export default scenario({
  title: 'OLM v1 calls the cluster unreachable when a ServiceAccount is missing',
  source: 'https://github.com/operator-framework/operator-controller/issues/1297',
  async stage(lab) {
    const [namespace] = await Promise.all([lab.namespace('nginx-extension'), lab.install('olm-v1')]);
    const account = manifest('v1/ServiceAccount', namespace, 'nginx');
    const message =
      'Kubernetes cluster unreachable: Get "https://10.96.0.1:443/version": serviceaccounts "nginx" not found';
    const source = { sourceType: 'Catalog', catalog: { packageName: 'nginx-gateway' } };
    const extension = await lab.apply(
      manifest('olm.operatorframework.io/v1/ClusterExtension', undefined, lab.name('nginx'), {
        spec: { namespace, serviceAccount: { name: 'nginx' }, source },
        status: { conditions: [condition('Installed', 'InstallationFailed', message, 'False')] },
      }),
    );
    const installed = { conditions: [condition('Installed', 'Succeeded'), condition('Progressing', 'Succeeded')] };
    lab.every(500, async () => (await lab.api.get(account)) && lab.api.setStatus(extension, installed));
    return {
      roots: [
        {
          code: 'olm/installer-account-missing',
          object: refOf(account),
          says: ['does not exist'],
          fix: [`-n ${namespace} create serviceaccount ${account.metadata.name}`],
        },
      ],
      repair: 'suggested',
    };
  },
});
