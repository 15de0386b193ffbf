import { refTo, scenario } from '@/e2e/lab';
import { crdManifest } from '@/e2e/lab/crds';
import { manageWithCertManager } from '../certificates/_cert-manager';

export default scenario({
  title: "A CRD asks for the CA of a Certificate in the operator's default namespace, where it was not installed",
  source: 'https://github.com/Azure/azure-service-operator/issues/3082',
  async stage(lab) {
    const options = {
      group: 'resources.azure.com',
      kind: 'ResourceGroup',
      versions: ['v1api20200601storage', 'v1api20200601'],
    };
    const operator = await lab.operator({
      name: 'azureserviceoperator-controller-manager',
      namespace: 'platform-aso',
      crd: options,
      webhook: { service: 'azureserviceoperator-webhook-service' },
    });
    const { webhook, namespace } = operator;
    const crd = crdManifest(options);
    await manageWithCertManager(webhook);
    await webhook.convert(crd);
    const inject = (from: string, caBundle: string | null) =>
      lab.api.patch(crd, {
        metadata: { annotations: { 'cert-manager.io/inject-ca-from': `${from}/serving-cert` } },
        spec: { conversion: { webhook: { clientConfig: { caBundle } } } },
      });
    await inject('azureserviceoperator-system', null);
    const group = { ...operator.manifest('shop'), apiVersion: `${options.group}/v1api20200601` };
    await lab.refusal(group, 'unknown authority');
    return {
      roots: [
        {
          code: 'certificate/ca-bundle-empty',
          object: refTo(crd),
          says: ['azureserviceoperator-system'],
          fix: [`${namespace}/serving-cert`],
        },
      ],
      sharedSymptoms: ['certificate/ca-bundle-empty'],
      repair: () => inject(namespace, webhook.ca.bundle),
    };
  },
});
