import { goLog, klog, scenario, Webhook, Workload } from '@/e2e/lab';
import { manageWithCertManager } from '../certificates/_cert-manager';
import { ISTIO_PROXY, interceptWithSidecar, setMtls } from '../webhooks/_istio';

export default scenario({
  title: 'An Istio sidecar answers in front of the webhook',
  async stage(lab) {
    const [namespace, image] = ['scylla-operator', 'docker.io/scylladb/scylla-operator:1.14.0'];
    const labels = { 'app.kubernetes.io/instance': 'scylla-operator' };
    const crd = { group: 'scylla.scylladb.com', kind: 'ScyllaCluster' };
    const common = { namespace, image, labels, sidecars: [ISTIO_PROXY] };
    const operator = await lab.operator({
      ...common,
      name: 'scylla-operator',
      crd,
      container: { name: 'scylla-operator' },
    });
    const server = new Workload(lab, { ...common, name: 'webhook-server', container: { name: 'webhook-server' } });
    const options = { name: 'webhook.scylla.scylladb.com', service: 'scylla-operator-webhook', port: 5000 };
    const webhook = await new Webhook(server, crd.group, options).deploy();
    await manageWithCertManager(webhook);
    await operator.resource('scylla');

    await setMtls(server, { mtls: { mode: 'STRICT' } });
    await interceptWithSidecar(server);
    await server.keepLogging(goLog('http: TLS handshake error from 127.0.0.6:48215: EOF'));
    await operator.complainOfAdmission((error) =>
      klog(
        'E',
        `syncing key '${operator.namespace}/scylla' failed: can't update status: ${error}`,
        'controller.go:263',
      ),
    );
    return {
      roots: [
        {
          code: 'webhook/mesh-intercepts',
          object: server.ref,
          severity: 'critical',
          says: ['Istio sidecar', 'port 5000 with its own certificate', 'the stored certificate is fine'],
          fix: ['"traffic.sidecar.istio.io/excludeInboundPorts":"5000"'],
          symptoms: ['reconcile/blocked'],
        },
      ],
      repair: 'suggested',
    };
  },
});
