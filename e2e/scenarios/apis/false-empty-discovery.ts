import { AggregatedApi, klog, scenario, Workload } from '@/e2e/lab';

export default scenario({
  title: 'A metrics adapter has no metrics yet, which client-go 0.26 logs as an error',
  source: 'https://github.com/GoogleCloudPlatform/k8s-stackdriver/issues/523',
  async stage(lab) {
    const adapter = new Workload(lab, { name: 'custom-metrics-stackdriver-adapter', namespace: 'stackdriver-metrics' });
    const { groupVersion } = await new AggregatedApi(adapter, 'external.stackdriver.example.com/v1beta1').deploy();
    const client = await lab.operator({ name: 'chart-release-operator' });
    await client.resource('shop');
    await client.keepLogging(
      klog(
        'E',
        `couldn't get resource list for ${groupVersion}: Got empty response for: ${groupVersion}`,
        'memcache.go:255',
      ),
    );
    return { roots: [], despite: [`Got empty response for: ${groupVersion}`] };
  },
});
