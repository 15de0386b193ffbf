import { type Lab, zap } from '@/e2e/lab';
import { manageWithCertManager } from '@/e2e/scenarios/certificates/_cert-manager';
import { DAY, HOUR, MINUTE } from '@/lib/text/time';

async function certManager(lab: Lab): Promise<void> {
  await lab.operator({
    name: 'cert-manager',
    image: 'quay.io/jetstack/cert-manager-controller:v1.16.2',
    crd: { group: 'cert-manager.io', kind: 'Certificate' },
    lock: { namespace: 'kube-system', name: 'cert-manager-controller' },
    webhook: { name: 'webhook.cert-manager.io', port: 10250, certificate: { age: 2 * DAY, left: 5 * DAY } },
    age: 9 * DAY,
  });
}

async function postgres(lab: Lab): Promise<void> {
  const operator = await lab.operator({
    name: 'cnpg-controller-manager',
    namespace: 'cnpg-system',
    image: 'ghcr.io/cloudnative-pg/cloudnative-pg:1.25.0',
    crd: { group: 'postgresql.cnpg.io', kind: 'Cluster' },
    lock: { name: 'db9c8771.cnpg.io' },
    webhook: {
      name: 'vcluster.cnpg.io',
      service: 'cnpg-webhook-service',
      certificate: { age: 40 * DAY, left: 50 * DAY },
    },
    replicas: 2,
    age: 2 * DAY,
  });
  const stop = lab.every(7 * MINUTE, async () => {
    stop();
    await lab.api.delete(operator.lock.leader.object);
  });
  const metadata = { namespace: await lab.namespace('shop') };
  for (const name of ['orders', 'payments', 'catalogue']) {
    await operator.resource(name, { metadata });
    operator.log(zap('info', 'Cluster is healthy', { namespace: metadata.namespace, name }), { ago: 20 * MINUTE });
  }
}

async function prometheus(lab: Lab): Promise<void> {
  const operator = await lab.operator({
    name: 'prometheus-operator',
    namespace: 'monitoring',
    image: 'quay.io/prometheus-operator/prometheus-operator:v0.79.2',
    crd: { group: 'monitoring.coreos.com', kind: 'Alertmanager' },
    lock: [],
    webhook: {
      name: 'alertmanagerconfigsvalidate.monitoring.coreos.com',
      certificate: { age: 120 * DAY, left: 245 * DAY },
    },
    state: { restarts: 1, lastExit: { reason: 'Unknown', exitCode: 255, ago: 3 * HOUR } },
  });
  await manageWithCertManager(operator.webhook);
  await operator.resource('main');
}

/** Operators with nothing wrong, so that the demo also shows what that looks like. */
export async function stageHealthyOperators(lab: Lab): Promise<void> {
  await Promise.all([certManager(lab), postgres(lab), prometheus(lab)]);
}
