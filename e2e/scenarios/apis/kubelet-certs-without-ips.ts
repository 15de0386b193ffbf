import { AggregatedApi, createIdentity, klog, notReady, scenario, until, Workload } from '@/e2e/lab';
import { deployWithVolumes } from '../certificates/_own-certificate';

export default scenario({
  title: "metrics-server distrusts the kubelets' certificates, so it is never ready and its API is down",
  source: 'https://github.com/kubernetes-sigs/metrics-server/issues/1025',
  async stage(lab) {
    const server = new Workload(lab, {
      name: 'linode-metrics-server',
      image: 'k8s.gcr.io/metrics-server/metrics-server:v0.6.1',
      container: {
        name: 'metrics-server',
        args: [
          '--cert-dir=/tmp',
          '--secure-port=4443',
          '--kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname',
          '--kubelet-use-node-status-port',
        ],
        readinessProbe: { httpGet: { path: '/readyz', port: 4443, scheme: 'HTTPS' } },
      },
    });
    const api = new AggregatedApi(server, 'metrics.linode.example.com/v1beta1', { port: 4443 });
    await deployWithVolumes(api, [{ name: 'tmp-dir', mountPath: '/tmp', emptyDir: {} }]);
    await lab.api.patch(api.apiService, { spec: { caBundle: null, insecureSkipTLSVerify: true } });
    await api.serve(await createIdentity({ dns: ['localhost'] }));
    await server.setState(notReady());
    const scrape = `"Failed to scrape node" err="Get \\"https://192.0.2.25:10250/metrics/resource\\": x509: cannot validate certificate for 192.0.2.25 because it doesn't contain any IP SANs" node="worker-0"`;
    const probe = '"Failed probe" probe="metric-storage-ready" err="no metrics to serve"';
    const stops = [
      await server.keepLogging(klog('E', scrape, 'scraper.go:140')),
      await server.keepLogging(klog('I', probe, 'server.go:187')),
    ];
    await until('the APIService to say so', async () => !(await api.isAvailable()));
    return {
      roots: [
        {
          code: 'workload/not-ready',
          object: server.ref,
          narrowed: true,
          says: ['IP SANs'],
          fix: ['serverTLSBootstrap', '--kubelet-insecure-tls'],
        },
      ],
      async repair() {
        for (const stop of stops) stop();
        await server.repair();
        await until('the APIService to recover', () => api.isAvailable());
      },
    };
  },
});
