import { fires, quiet } from '@/lib/testing';
import { addDatabase, logCallToDatabase } from '@/lib/testing/services';

const CODE = 'service/mesh-required';

function reset(f, mode) {
  const { pod } = addDatabase(f);
  pod.spec.containers = [...pod.spec.containers, { name: 'istio-proxy' }];
  f.add('security.istio.io/v1beta1/PeerAuthentication', 'shop', 'default', { spec: { mtls: { mode } } });
  logCallToDatabase(f, 'read tcp 192.0.2.10:51234->192.0.2.201:443: read: connection reset by peer');
}

export default [
  fires(CODE, 'the server is under STRICT', (f) => reset(f, 'STRICT'), {
    object: { kind: 'PeerAuthentication', name: 'default' },
    fix: /to the mesh.*excludeInboundPorts":"8443"/s,
  }),
  quiet(CODE, 'the server is under PERMISSIVE', (f) => reset(f, 'PERMISSIVE'), ['reconcile/persistent-error']),
];
