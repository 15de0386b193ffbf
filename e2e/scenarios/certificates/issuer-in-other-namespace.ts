import { manifest, refTo, scenario, Webhook, Workload } from '@/e2e/lab';
import { condition } from './_cert-manager';

export default scenario({
  title: "A chart leaves the namespace off its Issuer, so the webhook's certificate is never issued",
  source: 'https://github.com/indeedeng/harbor-container-webhook/issues/37',
  async stage(lab) {
    await lab.install('cert-manager');
    // Stands for `default`, which all scenarios share.
    const elsewhere = await lab.namespace('harbor-context-default');
    const server: Workload = new Workload(lab, {
      name: 'harbor-container-webhook',
      async state() {
        if (await lab.api.get(webhook.secret)) return undefined;
        const FailedMount = `MountVolume.SetUp failed for volume "cert-9443" : secret "${secretName}" not found`;
        return { waiting: { reason: 'ContainerCreating' }, warnings: { FailedMount } };
      },
    });
    const { name, namespace } = server;
    const webhook = new Webhook(server, 'goharbor.io', {
      type: 'Mutating',
      name: 'harbor-container-webhook.goharbor.io',
      service: name,
      annotations: { 'cert-manager.io/inject-ca-from': `${namespace}/${name}` },
      hook: {
        failurePolicy: 'Ignore',
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': elsewhere } },
      },
    });
    const secretName = webhook.secretRef.name;
    await webhook.prepare();
    await lab.api.delete(webhook.secret);
    await server.deploy();
    await webhook.trust(undefined);

    const issuerIn = (where: string) =>
      lab.apply(
        manifest('cert-manager.io/v1/Issuer', where, name, {
          spec: { selfSigned: {} },
          status: { conditions: [condition('Ready', 'True', 'IsReady')] },
        }),
      );
    const stray = await issuerIn(elsewhere);
    const issuerRef = { kind: 'Issuer', name };
    const absent = 'Issuing certificate as Secret does not exist';
    const certificate = await lab.apply(
      manifest('cert-manager.io/v1/Certificate', namespace, name, {
        spec: { secretName, dnsNames: [webhook.host], issuerRef },
        status: {
          conditions: [
            condition('Ready', 'False', 'DoesNotExist', absent),
            condition('Issuing', 'True', 'DoesNotExist', absent),
          ],
        },
      }),
    );
    const { apiVersion, kind, metadata } = certificate;
    const notFound = `Referenced "Issuer" not found: issuer.cert-manager.io "${name}" not found`;
    const request = await lab.apply(
      manifest('cert-manager.io/v1/CertificateRequest', namespace, `${name}-1`, {
        metadata: {
          annotations: { 'cert-manager.io/certificate-name': name, 'cert-manager.io/certificate-revision': '1' },
          ownerReferences: [{ apiVersion, kind, name, uid: metadata.uid, controller: true }],
        },
        spec: { issuerRef },
        status: {
          conditions: [
            condition(
              'Approved',
              'True',
              'cert-manager.io',
              'Certificate request has been approved by cert-manager.io',
            ),
            condition('Ready', 'False', 'Pending', notFound),
          ],
        },
      }),
    );
    return {
      roots: [
        {
          code: 'certificate/issuer-not-ready',
          object: { kind: 'Issuer', namespace, name },
          alsoAt: [refTo(certificate), refTo(stray)],
          says: [/not found|not exist|missing|no Issuer/i],
          fix: ['Create the issuer', 'issuerRef'],
        },
      ],
      sharedSymptoms: ['certificate/ca-bundle-empty'],
      async repair() {
        await issuerIn(namespace);
        await lab.api.delete(request);
        await webhook.store(webhook.stored);
        await lab.api.setStatus(certificate, { conditions: [condition('Ready', 'True', 'Ready')] });
        await server.replacePods();
        await webhook.register();
      },
    };
  },
});
