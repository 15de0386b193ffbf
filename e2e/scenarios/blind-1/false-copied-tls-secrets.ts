import { createAuthority, Election, grant, klog, manifest, scenario, Workload } from '@/e2e/lab';
import { condition } from './_kit';

export default scenario({
  title: 'The CA injector finds no Certificate beside copies of a TLS Secret',
  source: 'https://github.com/cert-manager/cert-manager/issues/4210',
  async stage(lab) {
    await lab.install('cert-manager');
    const injector = new Workload(lab, {
      name: 'cert-manager-cainjector',
      namespace: 'cert-manager',
      image: 'quay.io/jetstack/cert-manager-cainjector:v1.4.0',
      container: { name: 'cert-manager' },
    });
    const election = new Election(injector, { name: 'cert-manager-cainjector-leader-election' });
    await injector.deploy();
    await grant(injector, [
      { apiGroups: ['cert-manager.io'], resources: ['certificates'], verbs: ['get', 'list', 'watch'] },
      { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'create', 'update'] },
    ]);
    await election.begin();
    const [name, secretName, home] = [
      'private-certificate-cluster-domain',
      'private-tls-cluster-domain',
      injector.namespace,
    ];
    const dnsNames = ['*.cluster.example.com'];
    const identity = await (await createAuthority('private-ca')).issue({ dns: dnsNames });
    const ready = [condition('Ready', 'True', 'Ready')];
    await lab.apply(
      manifest('cert-manager.io/v1/Issuer', home, 'private', {
        spec: { ca: { secretName: 'private-ca' } },
        status: { conditions: ready },
      }),
    );
    await lab.apply(
      manifest('cert-manager.io/v1/Certificate', home, name, {
        spec: { secretName, dnsNames, issuerRef: { kind: 'Issuer', name: 'private' } },
        status: { notAfter: identity.certificate.notAfter, conditions: ready },
      }),
    );
    const secret = {
      type: 'kubernetes.io/tls',
      metadata: { annotations: { 'cert-manager.io/certificate-name': name } },
      data: { 'tls.crt': btoa(identity.chain), 'tls.key': btoa(identity.key) },
    };
    await lab.apply(manifest('v1/Secret', home, secretName, secret));
    for (const namespace of await Promise.all([lab.namespace('storefront'), lab.namespace('intranet')])) {
      await lab.apply(manifest('v1/Secret', namespace, secretName, secret), 'kubed');
      await injector.keepLogging(
        klog(
          'E',
          `cert-manager/secret-for-certificate-mapper "msg"="unable to fetch certificate that owns the secret" "error"="Certificate.cert-manager.io \\"${name}\\" not found" "certificate"={"Namespace":"${namespace}","Name":"${name}"} "secret"={"Namespace":"${namespace}","Name":"${secretName}"}`,
          'indexers.go:93',
        ),
      );
    }
    return { roots: [], despite: ['unable to fetch certificate that owns the secret'] };
  },
});
