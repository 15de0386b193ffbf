import { createAuthority, goLog, scenario, Webhook, Workload } from '@/e2e/lab';
import { deployWithVolumes } from './_own-certificate';

export default scenario({
  title: "A redeploy puts the chart's fixed caBundle over the one that the pod's init container made",
  source: 'https://github.com/senthilrch/kube-fledged/issues/200',
  async stage(lab) {
    const crd = { group: 'kubefledged.io', kind: 'ImageCache', versions: ['v1alpha2'] };
    const operator = await lab.operator({ name: 'kube-fledged-controller', namespace: 'kube-fledged', crd, lock: [] });
    const image = 'docker.io/senthilrch/kubefledged-webhook-server:v0.10.0';
    const certs = { name: 'certkey-volume', mountPath: '/var/run/secrets/webhook-server/' };
    const server = new Workload(lab, {
      name: 'kube-fledged-webhook-server',
      namespace: 'kube-fledged',
      image,
      container: {
        args: [`--cert-file=${certs.mountPath}tls.crt`, `--key-file=${certs.mountPath}tls.key`, '--port=443'],
      },
      podSpec: { initContainers: [{ name: 'init', image, args: ['--init-server'], volumeMounts: [certs] }] },
    });
    const webhook = new Webhook(server, crd.group, {
      name: 'validate-image-cache.kubefledged.io',
      service: 'kube-fledged-webhook-server',
      port: 443,
      ca: await createAuthority('kubefledged.io'),
    });
    await deployWithVolumes(webhook, [{ ...certs, emptyDir: {} }]);
    await webhook.trust(await createAuthority('kubefledged.io'));
    await operator.refusal();
    const stop = await server.keepLogging(
      goLog('http: TLS handshake error from 192.0.2.1:40112: remote error: tls: bad certificate'),
    );
    server.onStart.push(() => webhook.trust(webhook.ca).then(stop));
    return {
      roots: [
        {
          code: 'certificate/untrusted',
          object: webhook.ref,
          alsoAt: [server.ref],
          fix: [`rollout restart deployment/${server.name}`, 'keep the caBundle out'],
        },
      ],
      repair: () => server.replacePods(),
    };
  },
});
