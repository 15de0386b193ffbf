import { AggregatedApi, createIdentity, klog, scenario, Workload } from '@/e2e/lab';
import { deployWithVolumes } from '../certificates/_own-certificate';

export default scenario({
  title: 'An adapter logs errors whenever the availability check hangs up before the end of its answer',
  source: 'https://github.com/kubernetes-sigs/prometheus-adapter/issues/292',
  async stage(lab) {
    const dir = '/var/run/serving-cert';
    const adapter = new Workload(lab, {
      name: 'chatty-prometheus-adapter',
      container: {
        name: 'prometheus-adapter',
        args: [`--cert-dir=${dir}`, '--secure-port=6443', '--metrics-relist-interval=1m'],
      },
    });
    const api = new AggregatedApi(adapter, 'custom.chatty.example.com/v1beta1', { port: 6443 });
    await deployWithVolumes(api, [{ name: 'volume-serving-cert', mountPath: dir, emptyDir: {} }]);
    await lab.api.patch(api.apiService, { spec: { caBundle: null, insecureSkipTLSVerify: true } });
    await api.serve(await createIdentity({ dns: ['localhost'] }));
    for (const line of [
      klog('E', 'apiserver was unable to write a JSON response: http2: stream closed', 'writers.go:163'),
      klog(
        'E',
        'apiserver received an error that is not an metav1.Status: &errors.errorString{s:"http2: stream closed"}',
        'status.go:71',
      ),
      klog('I', `GET /apis/${api.groupVersion}: (7.956453ms) 200 [Go-http-client/2.0 192.0.2.1:46804]`, 'wrap.go:47'),
    ])
      await adapter.keepLogging(line);
    return { roots: [], despite: ['unable to write a JSON response: http2: stream closed'] };
  },
});
