import { createIdentity, klog, manifest, scenario } from '@/e2e/lab';

export default scenario({
  title: "The CA injector complains of a Secret that outlived its Ingress's Certificate",
  source: 'https://github.com/cert-manager/cert-manager/issues/1944',
  async stage(lab) {
    const injector = await lab.operator({
      name: 'legacy-cainjector',
      namespace: 'legacy-certs',
      image: 'quay.io/jetstack/cert-manager-cainjector:v0.8.1',
      container: { name: 'cainjector', args: ['--v=2', '--leader-election-namespace=$(POD_NAMESPACE)'] },
      crd: { group: 'certmanager.example.com', kind: 'Certificate', versions: ['v1alpha1'] },
      lock: { kind: 'ConfigMap', name: 'controller-leader-election-helper' },
    });
    const namespace = await lab.namespace('retired-site');
    const { cert, key } = await createIdentity({ dns: ['retired.example.com'] });
    await lab.apply(
      manifest('v1/Secret', namespace, 'example-tls4', {
        type: 'kubernetes.io/tls',
        metadata: { labels: { 'certmanager.k8s.io/certificate-name': 'example-tls4' } },
        data: { 'tls.crt': btoa(cert), 'tls.key': btoa(key) },
      }),
    );
    const ref = JSON.stringify({ Namespace: namespace, Name: 'example-tls4' });
    const text = `cert-manager/secret-mapper "msg"="unable to fetch certificate that owns the secret" "error"="Certificate.certmanager.k8s.io \\"example-tls4\\" not found" "certificate"=${ref} "secret"=${ref}`;
    await injector.keepLogging(klog('E', text, 'indexers.go:108'));
    return { roots: [], despite: ['unable to fetch certificate that owns the secret'] };
  },
});
