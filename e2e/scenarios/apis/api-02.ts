import { failure, oomKilled, scenario } from '@/e2e/lab';
import { crdManifest } from '@/e2e/lab/crds';

export default scenario({
  title: "A provider's conversion webhook is down, and stops Argo CD",
  source: 'https://github.com/argoproj/argo-cd/issues/20828',
  // The garbage collector cannot list that kind either, and waits for it.
  alone: true,
  async stage(lab) {
    const crd = { group: 's3.aws.upbound.io', kind: 'Bucket', versions: ['v1beta1', 'v1beta2'] };
    const provider = await lab.operator({
      name: 'provider-aws-s3',
      namespace: 'crossplane-system',
      crd,
      webhook: { service: 'provider-aws-s3' },
    });
    await lab.api.delete(provider.webhook.configuration);
    await provider.webhook.convert(crdManifest(crd));
    const argo = await lab.operator({
      name: 'argocd-application-controller',
      namespace: 'argocd',
      kind: 'StatefulSet',
      image: 'quay.io/argoproj/argocd:v2.13.0',
      crd: { group: 'argoproj.io', kind: 'Application', versions: ['v1alpha1'], statusSubresource: false },
      lock: [],
    });
    const bucket = await provider.resource('logs');
    await provider.setState(oomKilled());

    const read = () => lab.api.get({ ...bucket, apiVersion: `${crd.group}/v1beta2` });
    const message = `Failed to load live state: failed to sync cluster: failed to load initial state of resource Bucket.${crd.group}: ${await failure('conversion webhook', read)}`;
    const application = await argo.resource('shop', {
      status: {
        sync: { status: 'Unknown' },
        conditions: [{ type: 'ComparisonError', message, lastTransitionTime: new Date() }],
      },
    });
    const stop = await argo.keepLogging(
      (at) =>
        `time="${new Date(at).toISOString()}" level=error msg=${JSON.stringify(message)} application=${argo.namespace}/shop`,
    );
    return {
      roots: [
        {
          code: 'workload/oom-killed',
          object: provider.ref,
          severity: 'critical',
          fix: [`set resources deployment/${provider.name}`, '--limits=memory='],
          symptoms: ['webhook/no-ready-endpoint', 'reconcile/blocked'],
        },
      ],
      async repair() {
        stop();
        await provider.repair();
        await lab.api.patch(application, { status: { sync: { status: 'Synced' }, conditions: null } });
      },
    };
  },
});
