import { randomUUID } from 'node:crypto';
import { refTo, scenario } from '@/e2e/lab';
import { consoleError } from './_console-log';

export default scenario({
  title: "A larger volume in a resource would change its StatefulSet's claim template, which is immutable",
  source: 'https://github.com/dragonflydb/dragonfly-operator/issues/472',
  async stage(lab) {
    const crd = { group: 'dragonflydb.io', kind: 'Dragonfly', versions: ['v1alpha1'] };
    const rules = [{ apiGroups: ['apps'], resources: ['statefulsets'], verbs: ['*'] }];
    const operator = await lab.operator({ name: 'dragonfly-operator', crd, rules });
    const [name, namespace] = [lab.name('dragonfly-provider'), await lab.namespace('devbox-sre')];
    const sized = (storage: string) => ({
      spec: { snapshot: { persistentVolumeClaimSpec: { resources: { requests: { storage } } } } },
    });
    const resource = await operator.resource(name, {
      metadata: { namespace },
      ...sized('5Gi'),
      status: { phase: 'Ready' },
    });
    const owner = {
      apiVersion: resource.apiVersion,
      kind: crd.kind,
      name,
      uid: resource.metadata.uid,
      controller: true,
    };
    const set = await lab.workload({
      kind: 'StatefulSet',
      name,
      namespace,
      container: { name: 'dragonfly' },
      metadata: { ownerReferences: [owner] },
    });
    await lab.api.patch(resource, sized('10Gi'));
    const stop = await operator.keepLogging((at) =>
      consoleError('Reconciler error', {
        controller: 'Dragonfly',
        controllerGroup: crd.group,
        controllerKind: crd.kind,
        Dragonfly: { name, namespace },
        namespace,
        name,
        reconcileID: randomUUID(),
        error: `failed to reconcile dragonfly resources: failed to update resource: StatefulSet.apps "${name}" is invalid: spec: Forbidden: updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden`,
      })(at),
    );
    return {
      roots: [
        {
          code: 'reconcile/persistent-error',
          object: refTo(resource),
          alsoAt: [set.ref],
          says: ['updates to statefulset spec'],
          fix: [/orphan|re-?create|revert|undo|delete.*(statefulset|sts)|(change|put|set).* back/i],
        },
      ],
      async repair() {
        stop();
        await lab.api.patch(resource, sized('5Gi'));
        await operator.repair();
      },
    };
  },
});
