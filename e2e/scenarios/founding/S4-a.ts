import { createAuthority, goLog, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { stageRotation } from './_rotation';

const cast = {
  server: {
    name: 'metrics-server',
    namespace: 'openshift-metrics-server',
    image: 'docker.io/openshift/origin-metrics-server:v3.11',
  },
  groupVersion: 'metrics.k8s.io/v1beta1',
  victim: {
    name: 'controller-manager',
    namespace: 'kube-service-catalog',
    image: 'docker.io/openshift/origin-service-catalog:v3.11',
  },
};

export default scenario({
  title: 'metrics-server outlived a rotation, and serves a certificate that the caBundle no longer trusts',
  stage: (lab) =>
    stageRotation(lab, cast, 'certificate/stale', async (api) => {
      const ca = await createAuthority('openshift-signer@2', { age: 40 * MINUTE });
      await api.store(await api.issue({ age: 40 * MINUTE }, ca));
      await api.trust(ca);
      await api.workload.keepLogging(
        goLog('http: TLS handshake error from 192.0.2.1:51342: remote error: tls: bad certificate'),
      );
    }),
});
