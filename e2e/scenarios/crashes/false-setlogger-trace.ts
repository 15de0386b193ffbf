import { scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

const TRACE = `[controller-runtime] log.SetLogger(...) was never called, logs will not be displayed:
goroutine 635 [running]:
runtime/debug.Stack()
\truntime/debug/stack.go:24 +0x65
sigs.k8s.io/controller-runtime/pkg/log.eventuallyFulfillRoot()
\tsigs.k8s.io/controller-runtime@v0.15.2/pkg/log/log.go:59 +0xbd
sigs.k8s.io/controller-runtime/pkg/log.(*delegatingLogSink).WithName(0xc000407e40, {0x249e50e, 0x9})
\tsigs.k8s.io/controller-runtime@v0.15.2/pkg/log/deleg.go:147 +0x4c
sigs.k8s.io/controller-runtime/pkg/webhook/admission.(*Webhook).getLogger.func1()
\tsigs.k8s.io/controller-runtime@v0.15.2/pkg/webhook/admission/webhook.go:182 +0x63`;

export default scenario({
  title: 'A goroutine trace that looks like a panic only says that no logger was set',
  source: 'https://github.com/vesoft-inc/nebula-operator/issues/311',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'nebula-operator',
      crd: { group: 'apps.nebula-graph.io', kind: 'NebulaCluster' },
      webhook: true,
    });
    await operator.resource('nebula');
    operator.log(TRACE, { ago: MINUTE });
    return { roots: [], despite: ['log.SetLogger(...) was never called'] };
  },
});
