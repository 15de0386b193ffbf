import { crashLoop, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { lastRun, plain } from './_kit';

export default scenario({
  title: 'Helm upgrades an operator but not its CRDs, and the new version needs four more',
  source: 'https://github.com/k8ssandra/k8ssandra/issues/1425',
  async stage(lab) {
    const group = 'medusa.k8ssandra.io';
    const kinds = ['MedusaRestoreJob', 'MedusaBackup', 'MedusaBackupJob', 'MedusaTask'];
    const trace =
      '\nsigs.k8s.io/controller-runtime/pkg/source.(*Kind).Start.func1.1\n\t/go/pkg/mod/sigs.k8s.io/controller-runtime@v0.11.1/pkg/source/source.go:137';
    const missing = kinds.map((kind) =>
      plain(
        'ERROR',
        'controller-runtime.source\tif kind is a CRD, it should be installed before calling Start',
        { kind: `${kind}.${group}`, error: `no matches for kind "${kind}" in version "${group}/v1alpha1"` },
        trace,
      ),
    );
    const error = 'failed to wait for medusarestorejob caches to sync: timed out waiting for cache to be synced';
    const operator = await lab.operator({
      name: 'k8ssandra-operator',
      image: 'docker.io/k8ssandra/k8ssandra-operator:v1.1.1',
      labels: { 'app.kubernetes.io/managed-by': 'Helm', 'helm.sh/chart': 'k8ssandra-operator-0.37.3' },
      crd: { group: 'k8ssandra.io', kind: 'K8ssandraCluster', versions: ['v1alpha1'] },
      rules: [{ apiGroups: [group], resources: ['*'], verbs: ['*'] }],
    });
    await lab.crd({ group, kind: 'CassandraBackup', versions: ['v1alpha1'] });
    await operator.resource('demo');
    await operator.setState(
      crashLoop(
        lastRun(
          plain('INFO', 'setup\tstarting manager'),
          ...missing,
          ...missing,
          plain('INFO', 'Stopping and waiting for leader election runnables'),
          plain('ERROR', 'setup\tproblem running manager', { error }),
        ),
      ),
    );
    await operator.lock.freeze(2 * MINUTE);
    const crd = (kind: string) => ({ kind: 'CustomResourceDefinition', name: `${kind.toLowerCase()}s.${group}` });
    return {
      roots: [
        {
          object: crd('MedusaRestoreJob'),
          alsoAt: [...kinds.slice(1).map(crd), operator.ref],
          says: [
            /Medusa(RestoreJob|Backup|Task)/i,
            /CRD|CustomResourceDefinition|not (installed|served)|does not serve/i,
          ],
        },
      ],
    };
  },
});
