import { crashLoop, render, scenario, zap } from '@/e2e/lab';

const GROUP = 'opentelemetry.io';

export default scenario({
  title: 'The operator needs a CRD that the upgrade did not install',
  source: 'https://github.com/open-telemetry/opentelemetry-helm-charts/issues/943',
  async stage(lab) {
    const log = [
      zap('error', 'if kind is a CRD, it should be installed before calling Start', {
        kind: `OpAMPBridge.${GROUP}`,
        error: `no matches for kind "OpAMPBridge" in version "${GROUP}/v1alpha1"`,
      }),
      zap('error', 'Could not wait for Cache to sync', {
        error: 'failed to wait for opampbridge caches to sync: timed out waiting for cache to be synced',
      }),
      zap('info', 'Stopping and waiting for caches'),
      zap('error', 'problem running manager', {
        error: 'failed to wait for opampbridge caches to sync: timed out waiting for cache to be synced',
      }),
    ].map((line) => render(line));
    const operator = await lab.operator({
      name: 'otel-collector-operator',
      crd: { group: GROUP, kind: 'OpenTelemetryCollector' },
    });
    await operator.setState(crashLoop(log));
    return {
      roots: [
        {
          code: 'reconcile/crd-missing',
          object: { kind: 'CustomResourceDefinition', name: `opampbridges.${GROUP}` },
          severity: 'critical',
          fix: ['Apply the CRDs'],
          symptoms: ['workload/crash-loop'],
        },
      ],
      repair: () =>
        Promise.all([lab.crd({ group: GROUP, kind: 'OpAMPBridge', versions: ['v1alpha1'] }), operator.repair()]),
    };
  },
});
