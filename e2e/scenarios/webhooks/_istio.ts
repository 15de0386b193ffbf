import https from 'node:https';
import { createAuthority, type Manifest, manifest, type Workload } from '@/e2e/lab';
import { DAY, HOUR } from '@/lib/text/time';

export const ISTIO_PROXY = { name: 'istio-proxy', image: 'docker.io/istio/proxyv2:1.23.2' };
const ENVOY_PORT = 15006;

/** Writes the PeerAuthentication of a workload's namespace. */
export async function setMtls({ lab, namespace }: Workload, spec: Manifest): Promise<Manifest> {
  await lab.install('istio');
  return lab.apply(manifest('security.istio.io/v1beta1/PeerAuthentication', namespace, 'default', { spec }));
}

/** As Envoy does under STRICT: ends TLS itself, with a SPIFFE-only certificate, on every port that is not excluded. */
export async function interceptWithSidecar(workload: Workload, { demandsCertificate = true } = {}): Promise<void> {
  const uris = [`spiffe://cluster.local/ns/${workload.namespace}/sa/${workload.name}`];
  const { cert, key } = await (await createAuthority('istiod')).issue({ uris, age: HOUR, left: DAY });
  const envoy = () =>
    https.createServer({ cert, key, requestCert: demandsCertificate }, (_, reply) => reply.writeHead(404).end());
  workload.onStart.push((pod) => pod.listen(ENVOY_PORT, envoy()));
  workload.inbound = (pod, port) => {
    const excluded = pod.object.metadata.annotations?.['traffic.sidecar.istio.io/excludeInboundPorts'] ?? '';
    return excluded.split(',').includes(String(port)) ? undefined : { port: ENVOY_PORT };
  };
  await Promise.all(workload.pods.map((pod) => pod.listen(ENVOY_PORT, envoy())));
}
