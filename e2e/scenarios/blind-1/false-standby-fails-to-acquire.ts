import { klog, scenario } from '@/e2e/lab';
import { keepSaying } from './_kit';

export default scenario({
  title: 'A verbose standby keeps saying that it failed to get the lease',
  source: 'https://github.com/labring/endpoints-operator/issues/85',
  async stage(lab) {
    const lock = { kind: 'ConfigMap', name: 'sealyun-endpoints-operator-leader-election' } as const;
    const operator = await lab.operator({
      name: 'endpoints-operator',
      replicas: 2,
      crd: { group: 'sealyun.com', kind: 'ClusterEndpoint', versions: ['v1beta1'] },
      lock,
    });
    await operator.resource('wordpress');
    const standby = operator.pods.find((pod) => pod !== operator.lock.leader);
    if (!standby) throw new Error('The operator has no standby.');
    const { annotations } = (await lab.api.get(operator.lock.object))?.metadata ?? {};
    const { holderIdentity } = JSON.parse(annotations['control-plane.alpha.kubernetes.io/leader']);
    keepSaying(
      lab,
      standby,
      klog(
        'I',
        `GET https://10.96.0.1:443/api/v1/namespaces/${operator.namespace}/configmaps/${lock.name} 200 OK in 5 milliseconds`,
        'round_trippers.go:443',
      ),
      klog('I', `lock is held by ${holderIdentity} and has not yet expired`, 'leaderelection.go:352'),
      klog('I', `failed to acquire lease ${operator.namespace}/${lock.name}`, 'leaderelection.go:247'),
    );
    return { roots: [], despite: ['failed to acquire lease'] };
  },
});
