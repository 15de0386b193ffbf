import { refTo, scenario } from '@/e2e/lab';
import { manageWithCertManager } from '../certificates/_cert-manager';
import { plain, TRACE } from './_kit';

export default scenario({
  title: 'A chart release calls the webhook by a name that its Certificate does not list',
  source: 'https://github.com/redhat-cop/vault-config-operator/issues/185',
  async stage(lab) {
    const namespace = await lab.namespace('vault-config');
    const old = `vault-config-operator-webhook-service.${namespace}.svc`;
    const dns = [old, `${old}.cluster.local`];
    const operator = await lab.operator({
      name: 'vault-config-operator',
      namespace,
      image: 'quay.io/redhat-cop/vault-config-operator:v0.8.19',
      crd: { group: 'redhatcop.redhat.io', kind: 'AuthEngineMount', versions: ['v1alpha1'] },
      webhook: {
        name: 'vauthenginemount.kb.io',
        service: 'webhook-service',
        hook: { rules: [] },
        certificate: { dns },
      },
    });
    const { webhook } = operator;
    const { certificate } = await manageWithCertManager(webhook, dns);
    await operator.resource('oidc', { spec: { type: 'oidc', path: 'sso' }, status: undefined });
    const [hook] = (await lab.api.get(webhook.configuration))?.webhooks ?? [];
    const rules = [
      {
        apiGroups: [operator.crd.group],
        apiVersions: ['v1alpha1'],
        operations: ['CREATE', 'UPDATE'],
        resources: ['authenginemounts'],
      },
    ];
    await lab.api.patch(webhook.configuration, { webhooks: [{ ...hook, rules }] }, 'helm');
    await operator.complainOfAdmission((error) =>
      plain(
        'ERROR',
        'Reconciler error',
        {
          controller: 'authenginemount',
          controllerGroup: operator.crd.group,
          controllerKind: 'AuthEngineMount',
          AuthEngineMount: { name: 'oidc', namespace },
          namespace,
          name: 'oidc',
          error,
        },
        TRACE,
      ),
    );
    return {
      roots: [
        {
          object: refTo(certificate),
          alsoAt: [webhook.ref, webhook.secretRef, webhook.serviceRef],
          says: [
            /vault-config-operator-webhook-service|dnsNames|\bSANs?\b|not valid for|does not (cover|name|list|include)/i,
          ],
        },
      ],
    };
  },
});
