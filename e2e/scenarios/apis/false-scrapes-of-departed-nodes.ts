import { AggregatedApi, klog, scenario, Workload } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'metrics-server fails a few scrapes of each node that the autoscaler removes',
  source: 'https://github.com/kubernetes-sigs/metrics-server/issues/1704',
  async stage(lab) {
    const server = new Workload(lab, { name: 'autoscaled-metrics-server' });
    await new AggregatedApi(server, 'autoscaled.metrics.example.com/v1beta1').deploy();
    await server.keepLogging((at) => {
      const host = Math.floor(at / MINUTE) % 250;
      return klog(
        'E',
        `"Failed to scrape node" err="Get \\"https://10.108.166.${host}:10250/metrics/resource\\": dial tcp 10.108.166.${host}:10250: connect: connection refused" node="ip-10-108-166-${host}.us-east-2.compute.internal"`,
        'scraper.go:149',
      )(at);
    });
    return { roots: [], despite: [/Failed to scrape node.*connection refused/] };
  },
});
