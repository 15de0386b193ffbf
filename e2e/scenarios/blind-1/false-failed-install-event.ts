import { ago, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { note, plain, TRACE } from './_kit';

export default scenario({
  title: 'A write conflict is reported as a failed install, and the retry succeeds',
  source: 'https://github.com/dell/csm/issues/1670',
  async stage(lab) {
    const group = 'storage.dell.com';
    const operator = await lab.operator({
      name: 'dell-csm-operator-controller-manager',
      namespace: 'dell-csm-operator',
      crd: { group, kind: 'ContainerStorageModule' },
    });
    const module = await operator.resource('powerflex', {
      status: {
        state: 'Succeeded',
        controllerStatus: { available: '2', desired: '2', failed: '0' },
        nodeStatus: { available: '1', desired: '1', failed: '0' },
      },
    });
    const error = `Operation cannot be fulfilled on containerstoragemodules.${group} "powerflex": the object has been modified; please apply your changes to the latest version and try again`;
    const event = await lab.warn(module, 'Updated', `Failed install: ${error}`, { count: 2, age: 11 * MINUTE });
    await lab.api.patch(event, { lastTimestamp: ago(11 * MINUTE) });
    for (const age of [11 * MINUTE, 11 * MINUTE - 900])
      operator.log(
        plain(
          'ERROR',
          'Reconciler error',
          {
            controller: 'containerstoragemodule',
            controllerGroup: group,
            controllerKind: 'ContainerStorageModule',
            namespace: operator.namespace,
            name: 'powerflex',
            error,
          },
          TRACE,
        ),
        { ago: age },
      );
    await note(lab, module, 'Completed', 'install/update storage component: powerflex completed OK');
    return { roots: [], despite: ['the object has been modified'] };
  },
});
