import { createAuthority, manifest, scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

export default scenario({
  title: 'A healthy operator that recovers nothing',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'couchbase-operator',
      namespace: 'couchbase',
      image: 'couchbase/operator:2.0.1',
      container: { env: [{ name: 'WATCH_NAMESPACE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } }] },
      crd: { group: 'couchbase.com', kind: 'CouchbaseCluster', versions: ['v2'], statusSubresource: false },
      lock: { kind: 'ConfigMap' },
    });
    const { namespace } = operator;
    const name = lab.name('cb-example');
    const ca = await createAuthority('Couchbase CA');
    const server = await ca.issue({ commonName: 'couchbase-server', dns: [`*.${name}.${namespace}.svc`, `*.${name}`] });
    const stringData = {
      'couchbase-server-tls': {
        'chain.pem': `Certificate:\n    Data:\n        Version: 3 (0x2)\n${server.cert}`,
        'pkey.key': server.key,
      },
      'couchbase-operator-tls': { 'ca.crt': ca.cert },
    };
    for (const [secret, data] of Object.entries(stringData))
      await lab.apply(manifest('v1/Secret', namespace, secret, { stringData: data }));
    const service = { clusterIP: 'None', publishNotReadyAddresses: true, selector: { couchbase_cluster: name } };
    await lab.apply(manifest('v1/Service', namespace, name, { spec: service }));
    const tls = { static: { serverSecret: 'couchbase-server-tls', operatorSecret: 'couchbase-operator-tls' } };
    await operator.resource(name, {
      spec: { networking: { tls } },
      status: { phase: 'Running', size: 1, conditions: [{ type: 'Available', status: 'True', reason: 'Available' }] },
    });

    const member = `${name}-0000`;
    const host = `${member}.${name}.${namespace}.svc`;
    const error = `Get https://${host}:18091/pools/default: dial tcp: lookup ${host} on 10.96.0.10:53: no such host`;
    const line = { logger: 'cluster', msg: 'Reconciliation failed', cluster: `${namespace}/${name}`, error };
    const stop = await operator.keepLogging((at) => JSON.stringify({ level: 'error', ts: at / 1000, ...line }), {
      age: 40 * MINUTE,
    });

    return {
      roots: [
        {
          code: 'reconcile/name-unresolved',
          object: { kind: 'CouchbaseCluster', namespace, name },
          says: [
            /alive but has failed .* \d+ times since/,
            `no pod ${member} is behind`,
            'not recreating',
            'certificates check out',
          ],
          fix: ['upgrade to 2.0.3'],
        },
      ],
      repair() {
        stop();
        return lab.workload({
          kind: 'Pod',
          name: member,
          namespace,
          labels: service.selector,
          podSpec: { hostname: member },
          age: 0,
        });
      },
    };
  },
});
