import { manifest, refTo, scenario, zap } from '@/e2e/lab';
import { condition } from './_kit';

export default scenario({
  title: 'A release from Git waits for a chart that depends on a retired repository',
  source: 'https://github.com/fluxcd/flux2/issues/706',
  async stage(lab) {
    const group = 'source.toolkit.fluxcd.io';
    const [helm, source] = await Promise.all([
      lab.operator({
        name: 'helm-controller',
        namespace: 'flux-system',
        image: 'ghcr.io/fluxcd/helm-controller:v0.4.4',
        crd: { group: 'helm.toolkit.fluxcd.io', kind: 'HelmRelease', versions: ['v2beta1'] },
      }),
      lab.operator({
        name: 'source-controller',
        namespace: 'flux-system',
        image: 'ghcr.io/fluxcd/source-controller:v0.5.6',
        crd: { group, kind: 'HelmChart', versions: ['v1beta1'] },
        rules: [{ apiGroups: [group], resources: ['*'], verbs: ['*'] }],
      }),
      lab.crd({ group, kind: 'GitRepository', versions: ['v1beta1'] }),
    ]);
    const namespace = await lab.namespace('somens');
    const repository = await lab.apply(
      manifest(`${group}/v1beta1/GitRepository`, namespace, 'product-helm-chart', {
        spec: { url: 'https://git.example.com/product/helm-chart', interval: '5m' },
        status: {
          observedGeneration: 1,
          conditions: [condition('Ready', 'True', 'GitOperationSucceed', 'Fetched revision: master/6498b22')],
        },
      }),
    );
    const spec = { chart: '.', version: '*', sourceRef: { kind: 'GitRepository', name: 'product-helm-chart' } };
    const name = `${namespace}-somerelease`;
    const error = 'failed to fetch https://kubernetes-charts.storage.googleapis.com/index.yaml : 403 Forbidden';
    const chart = await source.resource(name, {
      metadata: { namespace },
      spec: { ...spec, interval: '22m0s' },
      status: { observedGeneration: 1, conditions: [condition('Ready', 'False', 'ChartPullFailed', error)] },
    });
    const waiting = `HelmChart '${namespace}/${name}' is not ready`;
    await helm.resource('somerelease', {
      metadata: { namespace },
      spec: { interval: '22m', chart: { spec } },
      status: {
        observedGeneration: 1,
        helmChart: `${namespace}/${name}`,
        failures: 4,
        conditions: [condition('Ready', 'False', 'ArtifactFailed', waiting)],
      },
    });
    await lab.warn(chart, 'error', error);
    await source.keepLogging(
      zap('error', 'Reconciler error', {
        logger: 'controller',
        reconcilerGroup: group,
        reconcilerKind: 'HelmChart',
        controller: 'helmchart',
        name,
        namespace,
        error,
      }),
    );
    await helm.keepLogging(
      zap('info', waiting, {
        logger: 'controllers.HelmRelease',
        controller: 'helmrelease',
        request: `${namespace}/somerelease`,
      }),
    );
    return {
      roots: [
        { object: refTo(chart), alsoAt: [refTo(repository)], says: [/kubernetes-charts\.storage\.googleapis\.com/] },
      ],
    };
  },
});
