import { fires, quiet } from '@/lib/testing';
import { addDatabase, logCallToDatabase } from '@/lib/testing/services';

const CODE = 'service/no-such-port';

function refuse(f, port) {
  Object.assign(addDatabase(f).service.spec.ports[0], port);
  logCallToDatabase(f, 'dial tcp 192.0.2.201:443: connect: connection refused');
}

export default [
  fires(CODE, 'the Service lacks the port', (f) => refuse(f, { port: 8443 }), {
    object: { kind: 'Service', name: 'db' },
    confidence: 'confirmed',
    fix: /Have it call 8443, or add port 443/,
  }),
  fires(CODE, 'no pod declares the targetPort', (f) => refuse(f, { targetPort: 9000 }), {
    confidence: 'likely',
    summary: /port 9000, which its pods do not declare/,
  }),
  quiet(CODE, 'the port leads to one that the pod declares', (f) => refuse(f, {}), ['reconcile/persistent-error']),
];
