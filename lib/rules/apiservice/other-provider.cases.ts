import { fires, quiet } from '@/lib/testing';
import { serveApi } from '@/lib/testing/backends';

const CODE = 'apiservice/other-provider';

function serveExternalMetrics(f, namespace) {
  f.crd.spec.group = 'keda.sh';
  f.role.rules[0].apiGroups = ['keda.sh'];
  f.container.image = 'ghcr.io/kedacore/keda-metrics-apiserver:2.10.0';
  const apiService = serveApi(f);
  apiService.metadata.name = 'v1beta1.external.metrics.k8s.io';
  apiService.spec.service = { ...apiService.spec.service, namespace };
}

export default [
  fires(CODE, 'the APIService leads to another namespace', (f) => serveExternalMetrics(f, 'agent'), {
    summary: /agent\/widget-webhook/,
  }),
  quiet(CODE, 'it leads to its own server', (f) => serveExternalMetrics(f, 'widgets')),
];
