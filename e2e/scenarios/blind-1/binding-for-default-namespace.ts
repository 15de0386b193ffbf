import { klog, refTo, scenario } from '@/e2e/lab';
import { refusal } from '../lease/_refusal';

export default scenario({
  title: 'A controller is installed in another namespace than the one its ClusterRoleBinding names',
  source: 'https://github.com/argoproj/argo-rollouts/issues/281',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'argo-rollouts',
      namespace: 'delivery',
      image: 'argoproj/argo-rollouts:v0.5.0',
      crd: { group: 'argoproj.io', kind: 'Rollout', versions: ['v1alpha1'] },
      lock: [],
      rules: [
        { apiGroups: ['argoproj.io'], resources: ['experiments'], verbs: ['get', 'list', 'watch', 'update'] },
        { apiGroups: ['apps'], resources: ['replicasets'], verbs: ['*'] },
      ],
    });
    await lab.crd({ group: 'argoproj.io', kind: 'Experiment', versions: ['v1alpha1'] });
    const { binding } = operator.rbac.cluster;
    await lab.apply({
      ...binding,
      subjects: [{ kind: 'ServiceAccount', name: operator.name, namespace: 'argo-rollouts' }],
    });
    await operator.resource('guestbook', { spec: { replicas: 5 }, status: undefined });
    const own = 'github.com/argoproj/argo-rollouts/pkg/client/informers/externalversions/factory.go:117';
    for (const [from, type, group, resource] of [
      [own, 'v1alpha1.Rollout', 'argoproj.io', 'rollouts'],
      [own, 'v1alpha1.Experiment', 'argoproj.io', 'experiments'],
      ['k8s.io/client-go/informers/factory.go:133', 'v1.ReplicaSet', 'apps', 'replicasets'],
    ])
      await operator.keepLogging(
        klog(
          'E',
          `${from}: Failed to list *${type}: ${refusal(operator, { verb: 'list', group, resource })}`,
          'reflector.go:126',
        ),
      );
    return {
      roots: [{ object: refTo(binding), says: [/namespace|argo-rollouts\/|:argo-rollouts:/i, /bind|bound|subject/i] }],
    };
  },
});
