import { fires, quiet } from '@/lib/testing';
import { failPath, REFUSED } from '@/lib/testing/backends';

const CODE = 'webhook/not-listening';

export default [
  fires(
    CODE,
    'the port is closed on both paths',
    (f) => {
      f.answers.handshake = REFUSED;
      failPath(f, 'dial tcp 192.0.2.10:9443: connect: connection refused');
    },
    { confidence: 'confirmed', object: { kind: 'Deployment' } },
  ),
  fires(
    CODE,
    'the server hangs',
    (f) => {
      f.answers.handshake = { outcome: 'no-answer', detail: 'no answer within 5s' };
      failPath(f, 'net/http: TLS handshake timeout');
    },
    { summary: /never answers/, fix: /rollout restart/ },
  ),
  fires(
    CODE,
    'the server is at its usual port, which nothing declares',
    (f) => {
      const serve = f.answers.handshake;
      f.container.ports[0].containerPort = f.service.spec.ports[0].targetPort = f.slice.ports[0].port = 9444;
      f.answers.handshake = ({ port }) => (port === 9443 ? serve() : REFUSED);
      failPath(f, 'dial tcp 192.0.2.10:9444: connect: connection refused');
    },
    { object: { kind: 'Service' }, fix: /"targetPort":9443/ },
  ),
  ...['--enable-webhooks=false', '--disable-webhook', '--webhook-enabled=false'].map((flag) =>
    fires(
      CODE,
      `${flag} turns the server off`,
      (f) => {
        f.container.args.push(flag);
        f.answers.handshake = REFUSED;
        failPath(f, 'dial tcp 192.0.2.10:9443: connect: connection refused');
      },
      { summary: /turns its webhook server off/, fix: /Turn the server of .* on/ },
    ),
  ),
  quiet(CODE, "the server binds only the pod's address", (f) => Object.assign(f.answers, { handshake: REFUSED })),
  fires(
    CODE,
    'a frozen process that has another port keeps its targetPort',
    (f) => {
      f.container.ports.push({ name: 'https', containerPort: 8443 });
      f.answers.handshake = ({ port }) =>
        port === 9443
          ? { outcome: 'no-answer', detail: 'no answer within 5s' }
          : { outcome: 'tls', chain: f.leaf.chain };
      failPath(f, 'net/http: TLS handshake timeout');
    },
    {
      object: { kind: 'Deployment' },
      fix: /^The process is frozen(?!.*targetPort).*rollout restart deployment\/widget-operator$/s,
    },
  ),
];
