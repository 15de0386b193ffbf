import { ago, render, scenario, zap } from '@/e2e/lab';
import { refOf } from '@/lib/snapshot/objects';
import { MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'An Ansible operator may not grant a right that it does not hold itself',
  source: 'https://github.com/kiali/kiali-operator/pull/140',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'kiali-operator',
      crd: { group: 'kiali.io', kind: 'Kiali', versions: ['v1alpha1'] },
      rules: [{ apiGroups: ['rbac.authorization.k8s.io'], resources: ['roles'], verbs: ['get', 'create', 'patch'] }],
    });
    const { namespace, name } = operator;
    const refused = `roles.rbac.authorization.k8s.io "kiali" is forbidden: user "system:serviceaccount:${namespace}:${name}" (groups=["system:serviceaccounts" "system:serviceaccounts:${namespace}" "system:authenticated"]) is attempting to grant RBAC permissions not currently held:\n{APIGroups:[""], Resources:["pods/proxy"], Verbs:["get" "list" "patch" "watch"]}`;
    const body = { kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Failure', message: refused, code: 403 };
    const message = `Failed to create object: b'${JSON.stringify(body).replaceAll('\\', '\\\\')}\\n'`;
    const lastTransitionTime = ago(10 * MINUTE);
    const conditions = [
      { type: 'Running', status: 'False', reason: 'Running', message: 'Running reconciliation', lastTransitionTime },
      { type: 'Failure', status: 'True', reason: 'Failed', message, lastTransitionTime },
    ];
    await operator.resource('kiali', { status: { conditions } });
    const fields = { controller: 'kiali-controller', request: `${namespace}/kiali`, error: 'event runner on failed' };
    const stop = await operator.keepLogging(
      (at) => `TASK [default/kiali-deploy : Create resource [role] on [kubernetes]] ***********
\u001b[1;30mFAILED - RETRYING: Create resource [role] on [kubernetes] (1 retries left).\u001b[0m
\u001b[0;31mfatal: [localhost]: FAILED! => {"attempts": 6, "changed": false, "error": 403, "msg": ${JSON.stringify(message)}, "reason": "Forbidden", "status": 403}\u001b[0m

PLAY RECAP *********************************************************************
localhost                  : ok=37   changed=1    unreachable=0    failed=1    skipped=34   rescued=0    ignored=0
${render(zap('error', 'Reconciler error', fields), at)}`,
    );
    return {
      roots: [
        {
          code: 'reconcile/forbidden',
          object: refOf(operator.rbac.cluster.role),
          says: ['pods/proxy'],
          fix: [
            `patch clusterrole/${operator.rbac.cluster.role.metadata.name}`,
            '"resources":["pods/proxy"],"verbs":["get","list","patch","watch"]',
          ],
        },
      ],
      async repair() {
        stop();
        await Promise.all([operator.resource('kiali'), operator.repair()]);
      },
    };
  },
});
