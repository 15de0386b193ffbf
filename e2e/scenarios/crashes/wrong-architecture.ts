import { crashLoop, scenario } from '@/e2e/lab';

export default scenario({
  title: "The operator's binary is built for another processor than its node's",
  source: 'https://github.com/grafana/k6-operator/issues/383',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'k6-operator-controller-manager',
      namespace: 'k6-operator-system',
      image: 'ghcr.io/grafana/k6-operator:latest',
      crd: { group: 'k6.io', kind: 'TestRun', versions: ['v1alpha1'] },
      sidecars: [{ name: 'kube-rbac-proxy', image: 'gcr.io/kubebuilder/kube-rbac-proxy:v0.15.0' }],
      lock: [],
      state: crashLoop(['exec /manager: exec format error']),
    });
    return {
      roots: [
        {
          code: 'workload/crash-loop',
          narrowed: true,
          object: operator.ref,
          says: ['exec format error'],
          fix: ['multi-architecture image'],
        },
      ],
      repair: () => operator.repair(),
    };
  },
});
