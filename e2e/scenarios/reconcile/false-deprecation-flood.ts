import { klog, scenario } from '@/e2e/lab';

const WARNING = 'apps.openshift.io/v1 DeploymentConfig is deprecated in v4.14+, unavailable in v4.10000+';

export default scenario({
  title: 'A working controller repeats a warning about a deprecated API that is still served',
  source: 'https://github.com/stakater/Reloader/issues/779',
  async stage(lab) {
    // The real one has no CRD. The lab's makes sure that it is taken for an operator, and its log read.
    const operator = await lab.operator({ name: 'reloader' });
    const line = klog('W', WARNING, 'warnings.go:70');
    await operator.keepLogging((at) => [300, 150, 0].map((before) => line(at - before)).join('\n'));
    return { roots: [], despite: [WARNING] };
  },
});
