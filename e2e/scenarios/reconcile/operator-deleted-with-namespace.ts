import { manifest, refTo, scenario, until } from '@/e2e/lab';

const FINALIZER = 'finalizer.memcached.example.com';

export default scenario({
  title: 'Deleting a namespace takes the operator away before it has released its resource',
  source: 'https://github.com/operator-framework/operator-sdk/issues/1513',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'ansible-memcached-operator',
      namespace: 'memcached-project',
      crd: { group: 'memcached.example.com', kind: 'Memcached', versions: ['v1alpha1'] },
      lock: [],
    });
    await operator.resource('example-memcached', {
      metadata: { finalizers: [FINALIZER] },
      spec: { size: 3 },
      status: { conditions: [{ type: 'Running', status: 'True', reason: 'Successful' }] },
    });
    // The sample has a Role only, which goes with the namespace.
    await Promise.all(Object.values(operator.rbac.cluster).map((object) => lab.api.delete(object)));
    const namespace = manifest('v1/Namespace', undefined, operator.namespace);
    await lab.api.delete(namespace);
    await until('only the finalizer to hold the namespace', async () => {
      const conditions = JSON.stringify((await lab.api.get(namespace))?.status.conditions);
      return conditions.includes(FINALIZER) && !(await lab.api.get(operator.object));
    });
    // Any change makes the namespace controller try again, without waiting out its backoff.
    lab.every(5000, () => lab.api.patch(namespace, { metadata: { annotations: { tried: String(Date.now()) } } }));
    return {
      roots: [
        {
          code: 'reconcile/namespace-stuck',
          object: refTo(namespace),
          says: [FINALIZER],
          fix: ['get memcacheds.memcached.example.com -o name | xargs', '{"metadata":{"finalizers":null}}'],
        },
      ],
      sharedSymptoms: ['reconcile/namespace-stuck'],
      repair: 'suggested',
    };
  },
});
