export const DATABASE = 'db.shop.svc';

/** A healthy server that is no operator: Service shop/db at 192.0.2.201, whose port 443 leads to the pod's 8443. */
export function addDatabase(fixture) {
  const labels = { app: 'db' };
  const container = { name: 'db', image: 'example.com/db:1.0.0', ports: [{ containerPort: 8443 }] };
  const spec = { containers: [container], volumes: [] };
  fixture.add('v1/Namespace', undefined, 'shop');
  fixture.add('apps/v1/Deployment', 'shop', 'db', {
    spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    status: { observedGeneration: 1, replicas: 1, readyReplicas: 1 },
  });
  const pod = fixture.add('v1/Pod', 'shop', 'db-6d5f7b9c4-x7k2p', {
    metadata: {
      labels: { ...labels, 'pod-template-hash': '6d5f7b9c4' },
      ownerReferences: [{ kind: 'ReplicaSet', name: 'db-6d5f7b9c4' }],
    },
    spec: { ...spec, nodeName: 'node-1' },
    status: {
      phase: 'Running',
      podIP: '192.0.2.20',
      conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: fixture.ago('5h') }],
    },
  });
  const service = fixture.add('v1/Service', 'shop', 'db', {
    spec: { clusterIP: '192.0.2.201', selector: labels, ports: [{ port: 443, targetPort: 8443 }] },
  });
  return { pod, service };
}

/** The operator logs that its calls to that server, for its one resource, have failed for ten minutes. */
export function logCallToDatabase(fixture, cause) {
  const error = `Get "https://${DATABASE}:443/status": ${cause}`;
  fixture.log(JSON.stringify({ level: 'error', msg: 'Reconciler error', namespace: 'widgets', name: 'first', error }), {
    times: 10,
  });
}
