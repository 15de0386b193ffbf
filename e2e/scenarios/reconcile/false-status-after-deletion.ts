import { randomUUID } from 'node:crypto';
import { scenario, zap } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

const GROUP = 'workspaces.devfile.example.com';

export default scenario({
  title: 'Each deleted workspace leaves a StorageError, from a status write that came too late',
  source: 'https://github.com/devfile/devworkspace-operator/issues/878',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'devworkspace-controller-manager',
      crd: { group: GROUP, kind: 'DevWorkspace', versions: ['v1alpha2'] },
    });
    const namespace = await lab.namespace('dw');
    await operator.resource('theia-next', { metadata: { namespace } });
    for (const [index, minutes] of [27, 19, 14, 9, 6, 3, 1, 0].entries()) {
      const name = `theia-next-${index + 2}`;
      const error = `Operation cannot be fulfilled on devworkspaces.${GROUP} "${name}": StorageError: invalid object, Code: 4, Key: /registry/${GROUP}/devworkspaces/${namespace}/${name}, ResourceVersion: 0, AdditionalErrorMsg: Precondition failed: UID in precondition: ${randomUUID()}, UID in object meta: `;
      const fields = {
        logger: 'controller-runtime.manager.controller.devworkspace',
        'reconciler group': GROUP,
        'reconciler kind': 'DevWorkspace',
        name,
        namespace,
        error,
      };
      const when = { ago: minutes * MINUTE };
      const request = { 'Request.Namespace': namespace, 'Request.Name': name };
      operator.log(zap('info', 'PVC clean up successful; clearing finalizer', request), when);
      operator.log(zap('error', 'Reconciler error', fields), when);
    }
    return { roots: [], despite: ['StorageError: invalid object'] };
  },
});
