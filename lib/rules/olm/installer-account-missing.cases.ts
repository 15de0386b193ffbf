import { fires, quiet } from '@/lib/testing';
import { extension, withOlm } from '@/lib/testing/olm';

export default [
  fires(
    'olm/installer-account-missing',
    'named by the OperatorGroup',
    withOlm((_, olm) => Object.assign(olm.group.spec, { serviceAccountName: 'installer' })),
    { object: { name: 'installer' } },
  ),
  quiet(
    'olm/installer-account-missing',
    'it exists',
    withOlm((_, olm) => Object.assign(olm.group.spec, { serviceAccountName: 'widget-operator' })),
  ),

  quiet(
    'olm/installer-account-missing',
    'a ClusterExtension that fails for another reason, under an OLM that ignores the field',
    (f) => {
      extension(['Progressing=False/Blocked: unsupported bundle'])(f).spec.serviceAccount.name = 'gone';
    },
    ['olm/extension-failed'],
  ),
  fires(
    'olm/installer-account-missing',
    'a ClusterExtension whose condition blames it',
    (f) => {
      extension(['Installed=False/Failed: Kubernetes cluster unreachable'])(f).spec.serviceAccount.name = 'gone';
    },
    { object: { kind: 'ServiceAccount', name: 'gone' } },
  ),
];
