import { crashLoop, scenario } from '@/e2e/lab';

const log = (namespace: string) =>
  `2024-03-21T19:32:01.194Z\tINFO\tObserved a panic in reconciler: runtime error: invalid memory address or nil pointer dereference\t{"controller": "perconapgcluster", "controllerGroup": "pgv2.percona.com", "controllerKind": "PerconaPGCluster", "PerconaPGCluster": {"name":"rxtest","namespace":"${namespace}"}, "namespace": "${namespace}", "name": "rxtest", "reconcileID": "0ecffd68-d97a-4d13-af64-9eafd015dd10"}
panic: runtime error: invalid memory address or nil pointer dereference [recovered]
\tpanic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x1678ace]

goroutine 459 [running]:
sigs.k8s.io/controller-runtime/pkg/internal/controller.(*Controller).Reconcile.func1()
\t/go/pkg/mod/sigs.k8s.io/controller-runtime@v0.16.3/pkg/internal/controller/controller.go:116 +0x1e5
panic({0x1a233e0?, 0x2ddbe70?})
\t/usr/local/go/src/runtime/panic.go:914 +0x21f
github.com/percona/percona-postgresql-operator/pkg/apis/pgv2.percona.com/v2.(*PerconaPGCluster).Default(0xc000cdc380)
\t/go/src/github.com/percona/percona-postgresql-operator/pkg/apis/pgv2.percona.com/v2/perconapgcluster_types.go:179 +0x1ee`;

export default scenario({
  title: 'One resource with a section left out makes the operator panic',
  source: 'https://github.com/percona/percona-postgresql-operator/issues/699',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'percona-postgresql-operator',
      crd: { group: 'pgv2.percona.com', kind: 'PerconaPGCluster', versions: ['v2'] },
    });
    await operator.resource('orders', { spec: { postgresVersion: 16, proxy: { pgBouncer: { replicas: 1 } } } });
    const culprit = await operator.resource('rxtest', { spec: { postgresVersion: 16 }, status: undefined });
    await operator.setState(crashLoop(log(operator.namespace).split('\n'), 2));
    await operator.lock.freeze();
    return {
      roots: [
        {
          code: 'workload/crash-loop',
          narrowed: true,
          object: operator.ref,
          says: ['nil pointer', 'rxtest'],
          fix: [`remove PerconaPGCluster ${operator.namespace}/${culprit.metadata.name}`],
        },
      ],
      async repair() {
        await Promise.all([lab.api.delete(culprit), operator.repair()]);
        await operator.lock.resume();
      },
    };
  },
});
