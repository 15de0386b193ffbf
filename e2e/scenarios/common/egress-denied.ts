import { crashLoop, manifest, refTo, scenario } from '@/e2e/lab';

const LAST_WORDS =
  'ts=2021-03-24T00:34:15.469Z caller=main.go:422 msg="Unhandled error received. Exiting..." err="communicating with server failed: Get \\"https://172.20.0.1:443/version?timeout=32s\\": dial tcp 172.20.0.1:443: i/o timeout"';

export default scenario({
  title: 'A default deny of egress cuts the operator off from the API server',
  async stage(lab) {
    const namespace = await lab.namespace('alerting');
    const policy = await lab.apply(
      manifest('networking.k8s.io/v1/NetworkPolicy', namespace, 'default-deny', {
        spec: { podSelector: {}, policyTypes: ['Ingress', 'Egress'] },
      }),
    );
    await lab.operator({
      name: 'alerting-operator',
      namespace,
      state: async () => ((await lab.api.get(policy))?.spec.egress ? undefined : crashLoop([LAST_WORDS])),
    });
    return {
      roots: [
        {
          code: 'workload/egress-denied',
          object: refTo(policy),
          severity: 'critical',
          says: ['the API server'],
          fix: [`patch networkpolicy/${policy.metadata.name}`, /\/spec\/egress.*"port":6443/],
          symptoms: ['workload/crash-loop'],
        },
      ],
      repair: 'suggested',
    };
  },
});
