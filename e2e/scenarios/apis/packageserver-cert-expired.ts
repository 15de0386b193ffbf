import { AggregatedApi, createAuthority, manifest, scenario, until, Workload } from '@/e2e/lab';
import { DAY } from '@/lib/text/time';
import { Olm, SUCCEEDED } from '../olm/_olm';

export default scenario({
  title: 'OLM lets the two-year certificate and CA of its own package server run out',
  source: 'https://github.com/operator-framework/operator-lifecycle-manager/issues/2001',
  async stage(lab) {
    const { namespace } = await Olm.in(lab, 'aged-olm');
    const status = { ...SUCCEEDED, certsRotateAt: new Date(Date.now() + 400 * DAY) };
    const csv = await lab.apply(
      manifest('operators.coreos.com/v1alpha1/ClusterServiceVersion', namespace, 'packageserver', {
        spec: { version: '0.19.0' },
        status,
      }),
    );
    const { apiVersion, kind, metadata } = csv;
    const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
    const labels = { 'olm.owner': metadata.name, 'olm.owner.kind': kind, 'olm.owner.namespace': namespace };
    const server = new Workload(lab, {
      name: 'packageserver',
      namespace,
      replicas: 2,
      metadata: { ownerReferences, labels },
      container: { command: ['/bin/package-server', '-v=4', '--secure-port', '5443', '--global-namespace', namespace] },
    });
    const api = await new AggregatedApi(server, 'packages.aged-olm.example.com/v1', {
      service: 'packageserver-service',
      port: 5443,
    }).deploy();
    await lab.api.patch(api.secret, {
      metadata: { ownerReferences, labels: { 'olm.managed': 'true' }, annotations: { olmcahash: '5f1c09be' } },
    });
    await lab.api.patch(api.apiService, { metadata: { labels } });
    async function rotate(life: { age?: number; left?: number }) {
      const ca = await createAuthority('olm-selfsigned-3f6a1c', life);
      await api.store(await api.issue(life, ca));
      await api.trust(ca);
    }
    await rotate({ age: 731 * DAY, left: -DAY });
    await api.serve(api.stored);
    // OLM makes a Secret that is gone again, and a new pod waits for that.
    lab.every(500, async () => (await lab.api.get(api.secret)) ?? rotate({}));
    server.onStart.unshift(() => until('its Secret', () => lab.api.get(api.secret)));
    await until('its requests to fail', async () => !(await api.answers()));
    return {
      roots: [{ code: 'certificate/expired', object: api.secretRef, fix: [`delete secret/${api.secretRef.name}`] }],
      repair: 'suggested',
    };
  },
});
