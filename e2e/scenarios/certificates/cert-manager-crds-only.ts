import { AggregatedApi, manifest, refTo, scenario, until, Workload } from '@/e2e/lab';

export default scenario({
  title: "Only cert-manager's CRDs were installed, so a DNS solver waits for a Secret that nothing issues",
  source: 'https://github.com/kelvie/cert-manager-webhook-namecheap/issues/4',
  async stage(lab) {
    const container = {
      args: ['--tls-cert-file=/etc/cert-443/tls.crt', '--tls-private-key-file=/etc/cert-443/tls.key'],
    };
    const solver = new Workload(lab, { name: 'namecheap-webhook', container });
    const api = await new AggregatedApi(solver, 'acme.namecheap.example.com/v1alpha1', { port: 443 }).deploy();
    const { namespace } = solver;
    const secretName = api.secretRef.name;
    await lab.install('cert-manager');
    const create = (kind: string, name: string, spec: object) =>
      lab.apply(manifest(`cert-manager.io/v1/${kind}`, namespace, name, { spec }), 'helm');
    await create('Issuer', 'selfsign', { selfSigned: {} });
    await create('Certificate', 'ca', {
      secretName: 'ca',
      isCA: true,
      commonName: 'ca',
      issuerRef: { name: 'selfsign' },
    });
    await create('Issuer', 'ca', { ca: { secretName: 'ca' } });
    const certificate = await create('Certificate', 'webhook-tls', {
      secretName,
      dnsNames: [api.host],
      issuerRef: { name: 'ca' },
    });
    await api.trust(undefined);
    const annotations = { 'cert-manager.io/inject-ca-from': `${namespace}/webhook-tls` };
    await lab.api.patch(api.apiService, { metadata: { annotations } });
    await lab.api.delete(api.secret);
    await solver.setState({
      waiting: { reason: 'ContainerCreating' },
      warnings: { FailedMount: `MountVolume.SetUp failed for volume "cert-443" : secret "${secretName}" not found` },
    });
    await until('the APIService to say so', async () => !(await api.isAvailable()));
    return {
      roots: [
        {
          code: 'certificate/not-issued',
          object: refTo(certificate),
          fix: ['Install cert-manager'],
        },
      ],
      sharedSymptoms: ['certificate/ca-bundle-empty', 'apiservice/unavailable'],
      async repair() {
        const conditions = [{ type: 'Ready', status: 'True' }];
        await Promise.all([api.store(api.stored), api.trust(api.ca), lab.api.setStatus(certificate, { conditions })]);
        await solver.repair();
      },
    };
  },
});
