import { manifest, refTo, scenario, zap } from '@/e2e/lab';

const ENTRY = 'shoot--foo--baz--6eb7380c-1062-4acf-a162-86704f9ac247';

export default scenario({
  title: 'A finalizer needs credentials from a Secret that was deleted first',
  source: 'https://github.com/gardener/gardener/issues/2557',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'gardener-extension-provider-azure',
      crd: { group: 'extensions.gardener.cloud', kind: 'BackupEntry', versions: ['v1alpha1'], scope: 'Cluster' },
      rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['*'] }],
    });
    const name = lab.name(ENTRY);
    const secretRef = { namespace: await lab.namespace('garden'), name: `entry-${name}` };
    const entry = await operator.resource(name, {
      metadata: { finalizers: ['extensions.gardener.cloud/backupentry'] },
      spec: { type: 'azure', secretRef },
      status: { observedGeneration: 1, lastOperation: { type: 'Reconcile', state: 'Succeeded', progress: 100 } },
    });
    await lab.api.delete(entry);
    const stop = await operator.keepLogging(
      zap('error', 'Reconciler error', {
        logger: 'controller-runtime.controller',
        controller: 'backupentry_controller',
        request: `/${name}`,
        error: `Secret "${secretRef.name}" not found`,
      }),
    );
    return {
      roots: [
        {
          code: 'reconcile/stuck-finalizer',
          object: refTo(entry),
          alsoAt: [refTo(manifest('v1/Secret', secretRef.namespace, secretRef.name))],
          says: [secretRef.name],
          fix: [/(create|restore) .*Secret/i],
        },
      ],
      async repair() {
        stop();
        await Promise.all([lab.api.patch(entry, { metadata: { finalizers: null } }), operator.repair()]);
      },
    };
  },
});
