import { failure, klog, refTo, scenario, until } from '@/e2e/lab';
import { crdManifest } from '@/e2e/lab/crds';

const ERROR =
  '"Unhandled Error" err="pkg/mod/k8s.io/client-go@v0.31.3/tools/cache/reflector.go:243: Failed to watch *v4.PDB: failed to list *v4.PDB: request to convert CR from an invalid group/version: database.oracle.com/v1alpha1" logger="UnhandledError"';

export default scenario({
  title: 'A CRD no longer lists the version in which an object is stored, so its kind cannot be listed',
  source: 'https://github.com/oracle/oracle-database-operator/issues/160',
  // A kind that cannot be listed holds up the garbage collector of the whole cluster.
  alone: true,
  async stage(lab) {
    const options = { group: 'database.oracle.com', kind: 'PDB' };
    const operator = await lab.operator({
      name: 'oracle-database-operator',
      crd: { ...options, versions: ['v1alpha1', 'v4'] },
    });
    const pdb = { ...(await operator.resource('pdb1')), apiVersion: `${options.group}/v4` };
    const both = crdManifest({ ...options, versions: ['v4', 'v1alpha1'] });
    await lab.apply(both);
    await lab.api.setStatus(both, { storedVersions: ['v4'] });
    await lab.apply(crdManifest({ ...options, versions: ['v4'] }));
    await failure('invalid group/version', () => lab.api.get(pdb));
    const stop = await operator.keepLogging(klog('E', ERROR, 'reflector.go:158'));
    return {
      roots: [
        {
          code: 'reconcile/persistent-error',
          narrowed: true,
          object: refTo(both),
          alsoAt: [operator.ref],
          says: ['v1alpha1'],
          fix: ['back into the CRD', 'migrate'],
        },
      ],
      async repair() {
        stop();
        await lab.apply(both);
        await until('reads to work', () => lab.api.get(pdb));
        await operator.repair();
      },
    };
  },
});
