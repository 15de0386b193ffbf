import { ago, refTo, scenario } from '@/e2e/lab';
import { HOUR } from '@/lib/text/time';

const ERROR =
  'cannot initialize the Terraform plugin SDK async external client: cannot get terraform setup: failed to retrieve aws credentials from aws config: failed to refresh cached credentials, failed to retrieve credentials, operation error STS: AssumeRoleWithWebIdentity, https response error StatusCode: 403, RequestID: 4a8524d5-fc0e-46ff-9000-fd823d1b8661, api error AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity';

export default scenario({
  title: "The cloud role does not trust a provider's ServiceAccount, so none of its resources syncs",
  source: 'https://github.com/crossplane/crossplane/issues/5578',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'provider-aws-irsa',
      crd: { group: 'irsa.aws.upbound.io', kind: 'Bucket', scope: 'Cluster' },
    });
    const conditions = [
      { type: 'Synced', status: 'False', reason: 'ReconcileError', message: ERROR, lastTransitionTime: ago(HOUR) },
    ];
    const name = lab.name('irsa-assets');
    const bucket = await operator.resource(name, { status: { atProvider: {}, conditions } });
    await lab.warn(bucket, 'CannotConnectToProvider', ERROR);
    return {
      roots: [
        {
          code: 'reconcile/resource-failing',
          narrowed: true,
          object: refTo(bucket),
          alsoAt: [operator.ref, { ...operator.ref, kind: 'ServiceAccount' }],
          says: [/AssumeRoleWithWebIdentity/],
          fix: [/ServiceAccount.*role's trust/],
        },
      ],
      repair: () => operator.resource(name),
    };
  },
});
