import { oomKilled, scenario } from '@/e2e/lab';

export default scenario({
  title: 'The operator runs out of memory on a large cluster',
  source: 'https://github.com/elastic/cloud-on-k8s/issues/2981',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'elastic-operator',
      kind: 'StatefulSet',
      crd: { group: 'elasticsearch.k8s.elastic.co', kind: 'Elasticsearch' },
      container: { resources: { limits: { memory: '150Mi' } } },
      lock: [],
      state: (pod) => (pod.object.spec.containers[0].resources.limits.memory === '150Mi' ? oomKilled() : undefined),
    });
    return {
      roots: [
        {
          code: 'workload/oom-killed',
          object: operator.ref,
          severity: 'critical',
          says: ['150Mi'],
          fix: ['memory=512Mi'],
        },
      ],
      repair: 'suggested',
    };
  },
});
