import { createAuthority, goLog, scenario, Webhook, Workload } from '@/e2e/lab';
import { DAY } from '@/lib/text/time';

export default scenario({
  title: 'A webhook made its own certificate a year ago and never renewed it',
  source: 'https://github.com/rancher/rancher/issues/35068',
  async stage(lab) {
    const rancher = await lab.operator({
      name: 'rancher',
      namespace: 'cattle-system',
      image: 'rancher/rancher:v2.5.8',
      crd: { group: 'management.cattle.io', kind: 'ProjectRoleTemplateBinding', versions: ['v3'] },
    });
    await rancher.resource('prtb-7x2kq');
    const server = new Workload(lab, {
      name: 'rancher-webhook',
      namespace: rancher.namespace,
      image: 'rancher/rancher-webhook:v0.1.0-beta9',
      container: { name: 'rancher-webhook' },
      age: 41 * DAY,
    });
    const webhook = new Webhook(server, rancher.crd.group, {
      name: 'rancherauth.cattle.io',
      service: 'rancher-webhook',
      ca: await createAuthority('dynamiclistener-ca', { age: 367 * DAY }),
      certificate: { commonName: 'dynamic', age: 367 * DAY, left: -2 * DAY },
    });
    // It reads its Secret through the API, and mounts none.
    webhook.secret.metadata.name = 'cattle-webhook-tls';
    server.podSpec.volumes = [];
    server.podSpec.containers[0].volumeMounts = [];
    await webhook.deploy();
    await rancher.complainOfAdmission((error) =>
      goLog(`[ERROR] error syncing 'p-4xk2d/prtb-7x2kq': handler mgmt-auth-prtb-controller: ${error}, requeuing`),
    );
    await server.keepLogging(
      goLog('http: TLS handshake error from 192.0.2.1:41302: remote error: tls: bad certificate'),
    );
    return { roots: [{ object: webhook.secretRef, alsoAt: [server.ref, webhook.ref], says: [/expired/i] }] };
  },
});
