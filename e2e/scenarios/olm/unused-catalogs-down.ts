import { manifest, scenario } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { catalogSource } from './_olm';

const MARKETPLACE = 'openshift-marketplace';

export default scenario({
  title: "Two catalogs that nothing uses are down: one of OpenShift's own, and a retired one",
  async stage(lab) {
    const [home] = await Promise.all([lab.namespace('retired-catalogs'), lab.install('olm')]);
    // OpenShift fixes this name, so no seed changes it.
    await lab.apply(manifest('v1/Namespace', undefined, MARKETPLACE));
    await lab.fork().crd({ group: 'config.openshift.io', kind: 'OperatorHub', scope: 'Cluster' });
    const hub = await lab.apply(manifest('config.openshift.io/v1/OperatorHub', undefined, 'cluster', { spec: {} }));
    const builtIn = await catalogSource(lab, MARKETPLACE, 'certified-operators', 'TRANSIENT_FAILURE');
    const retired = await catalogSource(lab, home, 'old-mirror', 'TRANSIENT_FAILURE');
    // The marketplace operator removes a default catalog only once it is disabled.
    lab.every(300, async () => {
      const sources: { name: string; disabled: boolean }[] = (await lab.api.get(hub))?.spec.sources ?? [];
      if (sources.some(({ name, disabled }) => name === builtIn.metadata.name && disabled))
        await lab.api.delete(builtIn);
    });
    return {
      roots: [
        { code: 'olm/catalog-unreachable', object: refOf(builtIn), fix: ['patch operatorhub cluster'] },
        { code: 'olm/catalog-unreachable', object: refOf(retired), fix: ['delete catalogsource'] },
      ],
      repair: 'suggested',
    };
  },
});
