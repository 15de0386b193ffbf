import { AggregatedApi, scenario, until, Workload } from '@/e2e/lab';

export default scenario({
  title: 'An APIService outlives the uninstall of its server',
  async stage(lab) {
    const server = new Workload(lab, { name: 'reports-server' });
    const api = await new AggregatedApi(server, 'reports.example.com/v1').deploy();
    await Promise.all([server.object, api.service].map((object) => lab.api.delete(object)));
    await until('the APIService to say so', async () => !(await api.isAvailable()));
    return {
      roots: [
        {
          code: 'webhook/service-missing',
          object: api.ref,
          severity: 'critical',
          fix: [`delete apiservice/${api.ref.name}`],
          symptoms: ['apiservice/unavailable'],
        },
      ],
      repair: 'suggested',
    };
  },
});
