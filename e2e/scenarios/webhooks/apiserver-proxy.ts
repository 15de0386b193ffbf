import { scenario, zap } from '@/e2e/lab';

export default scenario({
  title: 'The API server sends webhook calls to a corporate proxy, since its no_proxy lacks .svc',
  source: 'https://github.com/kubernetes/kubernetes/issues/97704',
  // It is the API server's own setting, so it would explain any failed call.
  alone: true,
  async stage(lab) {
    const env = [
      { name: 'https_proxy', value: 'http://proxy.example.com' },
      { name: 'no_proxy', value: 'localhost,127.0.0.1,192.168.0.1/24,10.0.0.0/8,172.16.0.0/16' },
    ];
    const apiServer = await lab.workload({
      name: 'kube-apiserver-master',
      namespace: 'kube-system',
      kind: 'Pod',
      labels: { component: 'kube-apiserver', tier: 'control-plane' },
      container: { name: 'kube-apiserver', image: 'registry.k8s.io/kube-apiserver:v1.34.0', env },
    });
    const { webhook } = await lab.operator({
      name: 'ingress-nginx-controller',
      namespace: 'ingress-nginx',
      webhook: {
        name: 'validate.nginx.ingress.kubernetes.io',
        service: 'ingress-nginx-controller-admission',
        port: 8443,
      },
    });
    // Pod addresses are exempt from the proxy, so services/proxy gets through and only calls by name fail.
    const error = `Internal error occurred: failed calling webhook "${webhook.name}": failed to call webhook: Post "https://${webhook.host}:443/validate?timeout=10s": Gateway Timeout`;
    const registration = await lab.operator({ name: 'site-publisher' });
    await registration.keepLogging(zap('error', 'Reconciler error', { error }));
    return { roots: [{ code: 'webhook/calls-failing', object: apiServer.ref, fix: [/no_proxy/i] }] };
  },
});
