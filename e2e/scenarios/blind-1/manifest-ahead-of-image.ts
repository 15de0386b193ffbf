import { crashLoop, scenario } from '@/e2e/lab';

export default scenario({
  title: 'A manifest from the main branch passes a flag that the released image does not know',
  source: 'https://github.com/FoundationDB/fdb-kubernetes-operator/issues/1081',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'fdb-kubernetes-operator-controller-manager',
      namespace: 'foundationdb',
      image: 'foundationdb/fdb-kubernetes-operator:v0.51.1',
      crd: { group: 'apps.foundationdb.org', kind: 'FoundationDBCluster', versions: ['v1beta1'] },
      lock: [],
      container: {
        command: ['/manager'],
        args: ['--watch-namespace=$(WATCH_NAMESPACE)'],
        env: [{ name: 'WATCH_NAMESPACE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } }],
      },
      state: crashLoop(
        [
          `flag provided but not defined: -watch-namespace
Usage of /manager:
  -cleanup-old-cli-logs
    \tDefines if the operator should delete old fdbcli log files. (default true)
  -cli-timeout int
    \tThe timeout to use for CLI commands. (default 10)
  -compress
    \tDefines whether the rotated log files should be compressed using gzip or not.
  -enable-leader-election
    \tEnable leader election for controller manager. Enabling this will ensure there is only one active controller manager. (default true)
  -kubeconfig string
    \tPaths to a kubeconfig. Only required if out-of-cluster.
  -label-selector string
    \tDefines a label-selector that will be used to select resources.
  -leader-election-id string
    \tLeaderElectionID determines the name of the resource that leader election will use for holding the leader lock. (default "fdb-kubernetes-operator")
  -log-file string
    \tThe path to a file to write logs to.`,
        ],
        2,
      ),
    });
    await operator.resource('test-cluster', { spec: { version: '6.2.30' }, status: undefined });
    return { roots: [{ object: operator.ref, says: [/watch-namespace/] }] };
  },
});
