import { fires, quiet } from '../testing';
import { complain, FORBIDDEN, failPath, withoutProbes } from '../testing/backends';

const REFUSED = { outcome: 'refused', detail: 'connection refused' };
const TIMEOUT = 'dial tcp 192.0.2.10:9443: i/o timeout';

/** Adds the pod of another operator to the Service's endpoints. */
function addStranger(f) {
  const { pod } = f.operator('gadget', 'widgets');
  for (const each of [pod, f.pod]) each.metadata.labels.tier = 'control';
  f.deployment.spec.template.metadata.labels = { ...f.deployment.spec.selector.matchLabels, tier: 'control' };
  f.service.spec.selector = { tier: 'control' };
  f.slice.endpoints.push({
    addresses: ['192.0.2.11'],
    conditions: { ready: true },
    targetRef: { name: pod.metadata.name },
  });
  return pod.metadata.name;
}

function restrict(f, ingress) {
  f.add('networking.k8s.io/v1/NetworkPolicy', 'widgets', 'ingress', {
    spec: { podSelector: {}, policyTypes: ['Ingress'], ingress },
  });
}

export default [
  fires(
    'webhook/foreign-pods',
    'a handshake shows which pod refuses',
    (f) => {
      const [stranger, serve] = [addStranger(f), f.answers.handshake];
      f.answers.handshake = ({ pod }) => (pod === stranger ? REFUSED : serve());
    },
    { confidence: 'confirmed', summary: /gadget-operator.*1 in 2/, fix: /"selector":{"app":"widget-operator"}/ },
  ),
  fires(
    'webhook/foreign-pods',
    'by declared ports alone',
    (f) => {
      addStranger(f);
      withoutProbes(f);
    },
    { confidence: 'likely' },
  ),
  quiet('webhook/foreign-pods', 'two workloads that both serve it', addStranger),

  fires(
    'webhook/not-listening',
    'the port is closed on both paths',
    (f) => {
      f.answers.handshake = REFUSED;
      failPath(f, 'dial tcp 192.0.2.10:9443: connect: connection refused');
    },
    { confidence: 'confirmed', object: { kind: 'Deployment' } },
  ),
  fires(
    'webhook/not-listening',
    'the server hangs',
    (f) => {
      f.answers.handshake = { outcome: 'no-answer', detail: 'no answer within 5s' };
      failPath(f, 'net/http: TLS handshake timeout');
    },
    { summary: /never answers/, fix: /rollout restart/ },
  ),
  fires(
    'webhook/not-listening',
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
      'webhook/not-listening',
      `${flag} turns the server off`,
      (f) => {
        f.container.args.push(flag);
        f.answers.handshake = REFUSED;
        failPath(f, 'dial tcp 192.0.2.10:9443: connect: connection refused');
      },
      { summary: /turns its webhook server off/, fix: /Turn the server of .* on/ },
    ),
  ),
  quiet('webhook/not-listening', "the server binds only the pod's address", (f) =>
    Object.assign(f.answers, { handshake: REFUSED }),
  ),

  fires(
    'webhook/not-tls',
    "seen on the API server's path alone",
    (f) => {
      f.answers.handshake = FORBIDDEN;
      failPath(f, 'http: server gave HTTP response to HTTPS client');
    },
    { fix: /Start the server with its certificate/ },
  ),
  quiet('webhook/not-tls', 'the pod itself speaks TLS', (f) =>
    failPath(f, 'http: server gave HTTP response to HTTPS client'),
  ),

  fires(
    'webhook/network-policy',
    "it admits the Service's port",
    (f) => {
      restrict(f, [{ ports: [{ port: 443 }] }]);
      failPath(f, TIMEOUT);
    },
    { confidence: 'confirmed', summary: /pod port 9443 \(only 443\)/ },
  ),
  fires(
    'webhook/network-policy',
    'a default deny, not probed',
    (f) => {
      restrict(f, []);
      withoutProbes(f);
    },
    { confidence: 'likely', fix: /"path":"\/spec\/ingress"/ },
  ),
  fires(
    'webhook/network-policy',
    'it admits only pods, and calls time out',
    (f) => {
      restrict(f, [{ from: [{ podSelector: {} }] }]);
      withoutProbes(f);
      complain(f, 'context deadline exceeded');
    },
    { summary: /only other pods/ },
  ),
  quiet('webhook/network-policy', 'it is not enforced', (f) => restrict(f, [])),
  quiet('webhook/network-policy', 'it admits the port by name', (f) => {
    restrict(f, [{ ports: [{ port: 'webhook' }] }]);
    failPath(f, TIMEOUT);
  }),
  quiet('webhook/network-policy', 'it admits a range that holds the port', (f) => {
    restrict(f, [{ ports: [{ port: 9000, endPort: 9999 }] }]);
    withoutProbes(f);
  }),

  fires('webhook/unreachable', 'the pod answers and the path does not', (f) => failPath(f, TIMEOUT), {
    confidence: 'likely',
    summary: /the network between/,
    fix: /TCP 9443/,
  }),
  fires('webhook/unreachable', 'konnectivity is down', (f) => failPath(f, 'No agent available'), {
    summary: /No agent available/,
  }),
  quiet('webhook/unreachable', 'the server wants a client certificate', (f) =>
    failPath(f, 'remote error: tls: certificate required'),
  ),
];
