import { goLog, manifest, scenario, Webhook, Workload } from '@/e2e/lab';
import { deployWithVolumes } from './_own-certificate';

export default scenario({
  title: "Argo CD never runs the chart's certgen patch Job, so the caBundle stays empty",
  source: 'https://github.com/kubernetes/ingress-nginx/issues/5968',
  async stage(lab) {
    const dir = '/usr/local/certificates';
    const flags = ['webhook=:8443', `webhook-certificate=${dir}/cert`, `webhook-key=${dir}/key`];
    const nginx = new Workload(lab, {
      name: 'edge-nginx-controller',
      namespace: 'edge-nginx',
      image: 'registry.k8s.io/ingress-nginx/controller:v1.9.4',
      container: { name: 'controller', args: ['/nginx-ingress-controller', ...flags.map((f) => `--validating-${f}`)] },
    });
    const { namespace } = nginx;
    const rules = [
      {
        apiGroups: ['networking.k8s.io'],
        apiVersions: ['v1'],
        operations: ['CREATE', 'UPDATE'],
        resources: ['ingresses'],
      },
    ];
    const webhook = new Webhook(nginx, 'networking.k8s.io', {
      name: 'validate.edge.nginx.ingress.kubernetes.io',
      service: 'edge-nginx-controller-admission',
      port: 8443,
      hook: { rules, namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } } },
    });
    const secretName = 'edge-nginx-admission';
    await deployWithVolumes(webhook, [{ name: 'webhook-cert', mountPath: dir, secret: { secretName } }]);
    const data = { ca: webhook.ca.bundle, cert: btoa(webhook.stored.cert), key: btoa(webhook.stored.key) };
    await lab.apply(manifest('v1/Secret', namespace, secretName, { data }), 'kube-webhook-certgen');
    await webhook.trust(undefined);
    const spec = { defaultBackend: { service: { name: 'shop', port: { number: 80 } } } };
    const ingress = manifest('networking.k8s.io/v1/Ingress', namespace, 'shop', { spec });
    await lab.refusal(ingress, 'unknown authority');
    const stop = await nginx.keepLogging(
      goLog('http: TLS handshake error from 192.0.2.1:51234: remote error: tls: bad certificate'),
    );
    return {
      roots: [{ code: 'certificate/ca-bundle-empty', object: webhook.ref, fix: [secretName] }],
      repair: () => webhook.trust(webhook.ca).then(stop),
    };
  },
});
