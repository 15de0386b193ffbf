import { crashLoop, scenario } from '@/e2e/lab';

const LOG = `flag provided but not defined: -zap-level
Usage of /manager:
  -health-port int
        Port to use for the health probe (default 9440)
  -kubeconfig string
        Paths to a kubeconfig. Only required if out-of-cluster.
  -loglevel value
        Set log level
  -version
        print version and exit`;

export default scenario({
  title: 'The chart passes a flag that the image no longer knows',
  source: 'https://github.com/DataDog/watermarkpodautoscaler/issues/97',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'watermarkpodautoscaler',
      container: { args: ['--zap-level=info'] },
      state: crashLoop(LOG.split('\n'), 2),
    });
    return {
      roots: [{ code: 'workload/crash-loop', object: operator.ref, says: ['zap-level'], fix: ['Take the flag out'] }],
      repair: () => operator.repair(),
    };
  },
});
