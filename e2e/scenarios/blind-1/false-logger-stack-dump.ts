import { scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { capnslog, condition } from './_kit';

export default scenario({
  title: 'A library prints a goroutine dump because no logger was set',
  source: 'https://github.com/rook/rook/issues/12434',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'rook-ceph-operator',
      namespace: 'rook-ceph',
      image: 'rook/ceph:v1.11.9',
      crd: { group: 'ceph.rook.io', kind: 'CephCluster' },
      lock: [],
    });
    await operator.resource('rook-ceph', {
      status: {
        phase: 'Ready',
        state: 'Created',
        ceph: { health: 'HEALTH_OK' },
        conditions: [condition('Ready', 'True', 'ClusterCreated', 'Cluster created successfully')],
      },
    });
    operator.log(
      capnslog(
        'I',
        'clusterdisruption-controller: osd is down in the failure domain "set1-data-2mxhmt", but pgs are active+clean. Requeuing in case pg status is not updated yet...',
      ),
      { ago: 3 * MINUTE },
    );
    const runtime = '/home/srai/go/pkg/mod/sigs.k8s.io/controller-runtime@v0.15.0/pkg';
    operator.log(
      `[controller-runtime] log.SetLogger(...) was never called, logs will not be displayed:
goroutine 755 [running]:
runtime/debug.Stack()
\t/usr/local/go/src/runtime/debug/stack.go:24 +0x65
sigs.k8s.io/controller-runtime/pkg/log.eventuallyFulfillRoot()
\t${runtime}/log/log.go:59 +0xbd
sigs.k8s.io/controller-runtime/pkg/log.(*delegatingLogSink).WithValues(0xc000571c80, {0xc0033b4c60, 0x6, 0x6})
\t${runtime}/log/deleg.go:168 +0x54
sigs.k8s.io/controller-runtime/pkg/controller.NewUnmanaged.func1(0xc0043aa160)
\t${runtime}/controller/controller.go:121 +0x1f6`,
      { ago: 3 * MINUTE - 100 },
    );
    operator.log(capnslog('I', 'ceph-cluster-controller: done reconciling ceph cluster'), { ago: MINUTE });
    return { roots: [], despite: ['was never called'] };
  },
});
