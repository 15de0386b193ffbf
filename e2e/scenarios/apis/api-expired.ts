import { AggregatedApi, scenario, until, Workload } from '@/e2e/lab';
import { DAY, HOUR } from '@/lib/text/time';

export default scenario({
  title: 'An aggregated API serves an expired certificate, while its APIService says Available',
  async stage(lab) {
    const server = new Workload(lab, { name: 'packages-apiserver' });
    const api = await new AggregatedApi(server, 'packages.example.com/v1').deploy();
    await api.store(await api.issue({ age: 90 * DAY, left: -HOUR }));
    await api.serve(api.stored);
    await until('its requests to fail', async () => !(await api.answers()));
    return {
      roots: [
        {
          code: 'certificate/expired',
          object: api.secretRef,
          severity: 'critical',
          fix: ['A restart alone would load the same one'],
          symptoms: ['apiservice/unavailable'],
        },
      ],
      async repair() {
        await api.store(await api.issue());
        await server.replacePods();
      },
    };
  },
});
