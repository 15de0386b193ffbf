import { klog, scenario } from '@/e2e/lab';

export default scenario({
  title: 'Update conflicts in the log, on a resource that converges',
  source: 'https://github.com/cert-manager/cert-manager/issues/6862',
  async stage(lab) {
    const operator = await lab.operator({ name: 'issuing-controller', crd: { kind: 'Credential' } });
    await operator.resource('shop-tls');
    const error = `Operation cannot be fulfilled on credentials.${operator.crd.group} \\"shop-tls\\": the object has been modified; please apply your changes to the latest version and try again`;
    await operator.keepLogging(
      klog(
        'E',
        `"re-queuing item due to optimistic locking on resource" key="${operator.namespace}/shop-tls" error="${error}"`,
      ),
    );
    return { roots: [], despite: [/optimistic locking.*the object has been modified/] };
  },
});
