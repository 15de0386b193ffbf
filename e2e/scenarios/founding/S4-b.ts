import { createAuthority, scenario, until } from '@/e2e/lab';
import { stageRotation } from './_rotation';

// A cluster has one provider of each API, so this form takes the neighbouring group in order to stand beside the other.
const cast = {
  server: {
    name: 'custom-metrics-server',
    namespace: 'custom-metrics',
    image: 'registry.example/custom-metrics-server:v0.4.1',
  },
  groupVersion: 'custom.metrics.k8s.io/v1beta1',
  victim: { name: 'broker-controller', namespace: 'service-broker', image: 'registry.example/broker-controller:v3.11' },
};

export default scenario({
  title: 'A metrics server outlived a rotation, and still trusts the old front-proxy CA',
  stage: (lab) =>
    stageRotation(lab, cast, 'certificate/stale-client-ca', async (api) => {
      const old = await createAuthority('front-proxy-ca');
      for (const pod of api.workload.pods) api.staleClientCas.set(pod, old);
      await until('the APIService to say so', async () => !(await api.isAvailable()));
    }),
});
