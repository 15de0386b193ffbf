import { randomUUID } from 'node:crypto';
import { scenario } from '@/e2e/lab';
import { messageOf } from '@/lib/text/words';
import { consoleError } from './_console-log';

const claimOf = (storage: string) => ({
  volumeClaimTemplates: [
    { metadata: { name: 'df' }, spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } } },
  ],
});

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
      spec: claimOf('5Gi'),
    });
    await lab.api.patch(resource, sized('10Gi'));
    const failed = (error: string) =>
      consoleError('Reconciler error', {
        controller: 'Dragonfly',
        controllerGroup: crd.group,
        controllerKind: crd.kind,
        Dragonfly: { name, namespace },
        namespace,
        name,
        reconcileID: randomUUID(),
        error: `failed to reconcile dragonfly resources: failed to update resource: ${error}`,
      });
    const wanted = { ...set.object, spec: { ...set.object.spec, ...claimOf('10Gi') } };
    await operator.keepLogging({
      ask: () =>
        lab.apply(wanted).then(
          () => undefined,
          (error) => failed(messageOf(error)),
        ),
    });
    return {
      roots: [
        {
          code: 'reconcile/immutable-field',
          object: set.ref,
          symptoms: ['reconcile/persistent-error'],
          says: ['updates to statefulset spec'],
          fix: ['--cascade=orphan'],
        },
      ],
      repair: 'suggested',
    };
  },
});
