import { manifest, refTo, scenario, zap } from '@/e2e/lab';
import { condition } from './_kit';

export default scenario({
  title: 'External secrets fail because their store signs in as a ServiceAccount that was never made',
  source: 'https://github.com/aws-ia/terraform-aws-eks-blueprints/issues/1655',
  async stage(lab) {
    const [group, versions] = ['external-secrets.io', ['v1beta1']];
    const operator = await lab.operator({
      name: 'external-secrets',
      image: 'ghcr.io/external-secrets/external-secrets:v0.8.1',
      crd: { group, kind: 'ExternalSecret', versions },
      lock: [],
      rules: [{ apiGroups: [group], resources: ['clustersecretstores', 'clustersecretstores/status'], verbs: ['*'] }],
    });
    await lab.crd({ group, kind: 'ClusterSecretStore', versions, scope: 'Cluster' });
    const { namespace } = operator;
    const account = { name: 'cluster-secretstore-sa', namespace };
    const name = lab.name('cluster-secretstore-sm');
    const store = await lab.apply(
      manifest(`${group}/v1beta1/ClusterSecretStore`, undefined, name, {
        spec: {
          provider: {
            aws: { service: 'SecretsManager', region: 'us-west-2', auth: { jwt: { serviceAccountRef: account } } },
          },
        },
        status: {
          capabilities: 'ReadWrite',
          conditions: [condition('Ready', 'False', 'InvalidProviderConfig', 'unable to create client')],
        },
      }),
    );
    const why = `ServiceAccount "${account.name}" not found`;
    await lab.warn(store, 'InvalidProviderConfig', why);
    await operator.keepLogging(
      zap('error', 'Reconciler error', {
        controller: 'clustersecretstore',
        controllerGroup: group,
        controllerKind: 'ClusterSecretStore',
        ClusterSecretStore: { name },
        namespace: '',
        name,
        error: `could not get provider client: ${why}`,
      }),
    );
    const error = `error retrieving secret at .data[0], key: db: the desired SecretStore ${name} is not ready`;
    for (const secret of ['external-secrets-sm', 'database']) {
      const external = await operator.resource(secret, {
        spec: {
          refreshInterval: '1h',
          secretStoreRef: { kind: 'ClusterSecretStore', name },
          data: [{ secretKey: 'password', remoteRef: { key: 'db' } }],
        },
        status: {
          conditions: [condition('Ready', 'False', 'SecretSyncedError', 'could not get secret data from provider')],
        },
      });
      await lab.warn(external, 'UpdateFailed', error);
      await operator.keepLogging(
        zap('error', 'could not get secret data from provider', {
          logger: 'controllers.ExternalSecret',
          ExternalSecret: `${namespace}/${secret}`,
          error,
        }),
      );
    }
    return {
      roots: [
        { object: { kind: 'ServiceAccount', ...account }, alsoAt: [refTo(store)], says: [/cluster-secretstore-sa/] },
      ],
    };
  },
});
