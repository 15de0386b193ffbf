import { type Manifest, manifest, Operator, refTo, scenario } from '@/e2e/lab';
import { condition } from './_cert-manager';

const SECRET = 'webhook-server-cert';

export default scenario({
  title: "Two providers in one namespace keep the scaffold's Secret name, so one serves the other's certificate",
  source: 'https://github.com/nutanix-cloud-native/cluster-api-provider-nutanix/issues/719',
  async stage(lab) {
    await lab.install('cert-manager');
    const namespace = await lab.namespace('capi-addons');
    const provider = (name: string, group: string, kind: string) => {
      const operator = new Operator(lab, {
        name: `${name}-controller-manager`,
        namespace,
        crd: { group, kind },
        webhook: {
          type: 'Mutating',
          name: `default.${kind.toLowerCase()}.${group}`,
          service: `${name}-webhook-service`,
          annotations: { 'cert-manager.io/inject-ca-from': `${namespace}/${name}-serving-cert` },
        },
      });
      operator.webhook.secret.metadata.name = SECRET;
      operator.podSpec.volumes[0].secret.secretName = SECRET;
      return operator;
    };
    const certify = async (name: string, { webhook }: Operator, secretName: string, ready: Manifest) => {
      await lab.apply(
        manifest('cert-manager.io/v1/Issuer', namespace, `${name}-selfsigned-issuer`, {
          spec: { selfSigned: {} },
          status: { conditions: [condition('Ready', 'True', 'IsReady')] },
        }),
      );
      const issuerRef = { kind: 'Issuer', name: `${name}-selfsigned-issuer` };
      const { notBefore, notAfter } = webhook.stored.certificate;
      return lab.apply(
        manifest('cert-manager.io/v1/Certificate', namespace, `${name}-serving-cert`, {
          spec: { secretName, dnsNames: [webhook.host, `${webhook.host}.cluster.local`], issuerRef },
          status: { notBefore, notAfter, conditions: [ready] },
        }),
      );
    };
    const ready = condition('Ready', 'True', 'Ready', 'Certificate is up to date and has not expired');
    const nutanix = await provider('capx', 'nutanix.cluster.x-k8s.io', 'NutanixMachineTemplate').deploy();
    const azure = await provider('capz-aso', 'resources.addons.azure.com', 'ResourceGroup').deploy();
    const annotations = {
      'cert-manager.io/certificate-name': 'capz-aso-serving-cert',
      'cert-manager.io/issuer-name': 'capz-aso-selfsigned-issuer',
      'cert-manager.io/issuer-kind': 'Issuer',
    };
    await lab.api.patch(azure.webhook.secret, { metadata: { annotations } });
    await nutanix.webhook.serve(azure.webhook.stored);
    await nutanix.webhook.trust(azure.webhook.ca);
    const winner = await certify('capz-aso', azure, SECRET, ready);
    const message =
      'Secret was issued for "capz-aso-serving-cert". If this message is not transient, you might have two conflicting Certificates pointing to the same secret.';
    const loser = await certify('capx', nutanix, SECRET, condition('Ready', 'False', 'IncorrectCertificate', message));
    await nutanix.refusal();
    return {
      roots: [
        {
          code: 'certificate/not-issued',
          object: refTo(loser),
          alsoAt: [refTo(winner), nutanix.webhook.secretRef],
          says: ['capz-aso'],
          fix: ['a secretName of its own', loser.metadata.name],
        },
      ],
      async repair() {
        const { webhook } = nutanix;
        const secretName = `capx-${SECRET}`;
        webhook.secret.metadata.name = secretName;
        await webhook.store(webhook.stored);
        await certify('capx', nutanix, secretName, ready);
        const volumes = [{ ...nutanix.podSpec.volumes[0], secret: { secretName } }];
        await nutanix.scale(0);
        await nutanix.patch({ spec: { template: { spec: { volumes } } } });
        await nutanix.scale(1);
        await webhook.register();
      },
    };
  },
});
