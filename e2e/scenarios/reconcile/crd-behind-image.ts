import { ago, crashLoop, manifest, refTo, render, scenario, zap } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

const GROUP = 'source.toolkit.fluxcd.io';

export default scenario({
  title: "A controller's image is newer than its CRD, and another controller cannot download from it",
  source: 'https://github.com/fluxcd/source-controller/issues/1482',
  alone: true,
  async stage(lab) {
    const namespace = await lab.namespace('flux-system');
    const helm = { group: GROUP, kind: 'HelmRepository', versions: ['v1beta2', 'v1beta1'] };
    const crd = await lab.crd(helm);
    const source = await lab.operator({
      name: 'source-controller',
      namespace,
      image: 'ghcr.io/fluxcd/source-controller:v1.3.0',
      crd: { group: GROUP, kind: 'GitRepository' },
      rules: [{ apiGroups: [GROUP], resources: ['*'], verbs: ['*'] }],
      container: { ports: [{ name: 'http', containerPort: 9090 }] },
    });
    const kustomize = await lab.operator({
      name: 'kustomize-controller',
      namespace,
      image: 'ghcr.io/fluxcd/kustomize-controller:v1.3.0',
      crd: { group: 'kustomize.toolkit.fluxcd.io', kind: 'Kustomization' },
      rules: [{ apiGroups: [GROUP], resources: ['gitrepositories'], verbs: ['get', 'list', 'watch'] }],
    });
    const service = await lab.apply(
      manifest('v1/Service', namespace, source.name, {
        spec: { selector: source.selector, ports: [{ name: 'http', port: 80, targetPort: 'http' }] },
      }),
    );
    await source.resource('flux-system');
    const fatal = zap('error', 'unable to create controller', {
      logger: 'setup',
      controller: 'HelmRepository',
      error: `no matches for kind "HelmRepository" in version "${GROUP}/v1"`,
    });
    await source.setState(crashLoop([render(fatal)]));

    const url = `http://${source.name}.${namespace}.svc.cluster.local./gitrepository/${namespace}/flux-system/6f3a1c9.tar.gz`;
    const error = `failed to download archive: GET ${url} giving up after 10 attempt(s): Get "${url}": dial tcp ${service.spec.clusterIP}:80: connect: connection refused`;
    const ready = {
      type: 'Ready',
      status: 'False',
      reason: 'ArtifactFailed',
      message: error,
      lastTransitionTime: ago(10 * MINUTE),
    };
    const kustomization = await kustomize.resource('flux-system', {
      spec: { interval: '10m', sourceRef: { kind: 'GitRepository', name: 'flux-system' } },
      status: { observedGeneration: 1, conditions: [ready] },
    });
    const stop = await kustomize.keepLogging(
      zap('error', 'Reconciler error', { controllerKind: 'Kustomization', namespace, name: 'flux-system', error }),
    );
    return {
      roots: [
        {
          code: 'reconcile/crd-missing',
          object: refTo(crd),
          severity: 'critical',
          says: [`HelmRepository in ${GROUP}/v1,`, 'It serves v1beta2, v1beta1'],
          fix: [/^Apply the CRDs of the version that runs \(v?1\.3\.0\)/],
          symptoms: ['workload/crash-loop', 'service/no-ready-pod', 'reconcile/persistent-error'],
        },
      ],
      async repair() {
        stop();
        await lab.crd({ ...helm, versions: [...helm.versions, 'v1'] });
        await source.repair();
        await lab.api.setStatus(kustomization, {
          conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: ago(0) }],
        });
      },
    };
  },
});
