import { crashLoop, manifest, refTo, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { condition, lastRun, plain } from './_kit';

export default scenario({
  title: 'A binding whose instance was deleted makes the operator panic at every start',
  source: 'https://github.com/SAP/sap-btp-service-operator/issues/385',
  async stage(lab) {
    const group = 'services.cloud.sap.com';
    const operator = await lab.operator({
      name: 'sap-btp-operator',
      image: 'ghcr.io/sap/sap-btp-service-operator/controller:v0.5.6',
      crd: { group, kind: 'ServiceBinding' },
      rules: [{ apiGroups: [group], resources: ['serviceinstances'], verbs: ['*'] }],
    });
    await lab.crd({ group, kind: 'ServiceInstance' });
    const namespace = await lab.namespace('pss');
    const [name, instance] = ['policysearch-canary-api-ai-core-binding', 'policysearch-canary-ai-core'];
    await lab.apply(
      manifest(`${group}/v1/ServiceInstance`, namespace, 'xsuaa', {
        spec: { serviceOfferingName: 'xsuaa' },
        status: { conditions: [condition('Ready', 'True', 'Provisioned')] },
      }),
    );
    await operator.resource('xsuaa-binding', { metadata: { namespace }, spec: { serviceInstanceName: 'xsuaa' } });
    const binding = await operator.resource(name, {
      metadata: { namespace },
      spec: { serviceInstanceName: instance },
      status: { observedGeneration: 1, ready: 'False', conditions: [condition('Ready', 'False', 'NotProvisioned')] },
    });
    const nil = 'runtime error: invalid memory address or nil pointer dereference';
    await operator.setState(
      crashLoop(
        lastRun(
          plain('INFO', 'Starting workers', { controller: 'servicebinding', 'worker count': 1 }),
          plain(
            'INFO',
            `controllers.ServiceBinding\tgetting service instance named ${instance} in namespace ${namespace} for binding ${name} in namespace ${namespace}`,
            { servicebinding: { name, namespace }, correlation_id: '3c453ac1-6ec3-49b9-8ae2-53c2e14baa86' },
          ),
          plain('INFO', `Observed a panic in reconciler: ${nil}`, {
            controller: 'servicebinding',
            controllerGroup: group,
            controllerKind: 'ServiceBinding',
            ServiceBinding: { name, namespace },
            namespace,
            name,
            reconcileID: 'c2146269-ec7e-4aba-b7aa-a676f7347090',
          }),
          `panic: ${nil} [recovered]
\tpanic: ${nil}
[signal SIGSEGV: segmentation violation code=0x1 addr=0x98 pc=0x15c2f4e]

goroutine 412 [running]:
sigs.k8s.io/controller-runtime/pkg/internal/controller.(*Controller).Reconcile.func1()
\t/go/pkg/mod/sigs.k8s.io/controller-runtime@v0.16.3/pkg/internal/controller/controller.go:116 +0x1e5
panic({0x17a33e0?, 0x28dbe70?})
\t/usr/local/go/src/runtime/panic.go:914 +0x21f
github.com/SAP/sap-btp-service-operator/controllers.(*ServiceBindingReconciler).Reconcile(0xc000450380, {0x1c1b2d8, 0xc0007b6a20})
\t/workspace/controllers/servicebinding_controller.go:112 +0x52e`,
        ),
        2,
      ),
    );
    await operator.lock.freeze(2 * MINUTE);
    return {
      roots: [
        {
          object: refTo(binding),
          alsoAt: [{ kind: 'ServiceInstance', namespace, name: instance }, operator.ref],
          says: [/panic|nil pointer/i, /policysearch-canary/],
        },
      ],
    };
  },
});
