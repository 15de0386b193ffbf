import { fires, quiet } from '../testing';
import { addApiClient, callError, complain, editedAgo, serveApi, withoutProbes } from '../testing/backends';

const CODE = 'webhook/calls-failing';

function countFailures(f, samples) {
  f.hook.failurePolicy = 'Ignore';
  f.answers.counters = samples.map(([ago, failures, instance = 'a']) => ({
    at: f.ago(ago),
    instance,
    failures: { [f.hook.name]: failures },
  }));
}

function displace(f, namespace) {
  f.crd.spec.group = 'keda.sh';
  f.role.rules[0].apiGroups = ['keda.sh'];
  f.container.image = 'ghcr.io/kedacore/keda-metrics-apiserver:2.10.0';
  const apiService = serveApi(f);
  apiService.metadata.name = 'v1beta1.external.metrics.k8s.io';
  apiService.spec.service = { ...apiService.spec.service, namespace };
}

const PANIC = 'http: panic serving 192.0.2.1:39392: assignment to entry in nil map';

function panicOnProbe(f) {
  f.answers.path = { reached: false, status: 503, detail: 'error trying to reach service: EOF' };
  f.log(PANIC, { times: 10 });
}

const conversionFails = (kind, how) => (f) => {
  f.crd.spec.conversion = { strategy: 'Webhook', webhook: { clientConfig: f.hook.clientConfig } };
  const error = `conversion webhook for ${f.crd.spec.group}/v1, Kind=${kind} ${how}`;
  f.log(JSON.stringify({ level: 'error', msg: 'Reconciler error', error }), { times: 10 });
};

export default [
  fires(CODE, 'its handler keeps panicking', (f) => f.log(PANIC, { times: 10 }), {
    object: { kind: 'Deployment' },
    confidence: 'likely',
    summary: /EOF: assignment to entry in nil map/,
  }),
  quiet(CODE, 'its handler panics on our probe, and no caller complains', panicOnProbe),
  quiet('webhook/unreachable', 'the handler panics on our probe, which therefore arrived', panicOnProbe),
  fires(
    CODE,
    'its handler panics on our probe, and on callers too',
    (f) => {
      panicOnProbe(f);
      complain(f, 'EOF');
    },
    { summary: /nil map/, confidence: 'confirmed' },
  ),
  quiet(CODE, 'its handler panicked once', (f) => f.log(PANIC)),
  fires(CODE, 'a timeout names the port to open', (f) => complain(f, 'context deadline exceeded'), {
    severity: 'warning',
    fix: /timeoutSeconds.*TCP 9443/,
  }),
  fires(
    CODE,
    'a conversion is rejected, in an error with no address',
    conversionFails('Widget', 'failed: the server rejected our request for an unknown reason'),
    {
      object: { kind: 'CustomResourceDefinition' },
      summary: /rejects the request/,
    },
  ),
  fires(
    CODE,
    'a conversion returns the wrong objects',
    conversionFails('WidgetList', 'returned 0 objects, expected 1'),
    {
      fix: /bug in its conversion/,
    },
  ),
  quiet(CODE, 'the conversion of another kind fails', conversionFails('Gadget', 'failed: unknown version')),
  fires(CODE, 'a wrong path fails every call', (f) => complain(f, 'the server could not find the requested resource'), {
    severity: 'critical',
  }),
  fires(CODE, 'an event is a witness too', (f) => {
    f.warn(
      { kind: 'ReplicaSet', metadata: { namespace: 'shop', name: 'web' } },
      'FailedCreate',
      callError('context deadline exceeded'),
    );
  }),
  fires(
    CODE,
    'only the counters show a hook that fails open',
    (f) =>
      countFailures(f, [
        ['4m', 10],
        ['10s', 25],
      ]),
    { summary: /15 times/, impact: /Silently/ },
  ),
  quiet(CODE, 'counters that stand still', (f) =>
    countFailures(f, [
      ['4m', 25],
      ['10s', 25],
    ]),
  ),
  quiet(CODE, 'counters of two API servers', (f) =>
    countFailures(f, [
      ['4m', 10],
      ['10s', 25, 'b'],
    ]),
  ),
  quiet(CODE, 'our probes refute the error', (f) => complain(f, 'connect: connection refused')),
  quiet(CODE, 'the backend was changed after the last error', (f) => {
    withoutProbes(f);
    complain(f, 'context deadline exceeded', { ago: '1m' });
    editedAgo(f, f.service, '30s');
  }),
  quiet(CODE, 'a denial, which shows that it works', (f) => {
    f.log(`{"level":"error","msg":"admission webhook \\"${f.hook.name}\\" denied the request: size too large"}`, {
      times: 10,
    });
  }),

  fires(
    'apiservice/unavailable',
    'it says Available and gives 503',
    (f) => {
      serveApi(f);
      f.answers.api = { reached: false, status: 503, detail: 'error trying to reach service: i/o timeout' };
    },
    { summary: /although its APIService says Available/, confidence: 'likely' },
  ),
  fires(
    'apiservice/unavailable',
    'beneath a crash',
    (f) => {
      serveApi(f, { status: 'False', reason: 'MissingEndpoints' });
      withoutProbes(f);
      f.crashLoop();
    },
    { causedBy: ['service/no-ready-pod'], confidence: 'confirmed' },
  ),
  fires(
    'apiservice/unavailable',
    'by the word of its clients, where it cannot be asked',
    (f) => {
      serveApi(f);
      withoutProbes(f);
      addApiClient(f);
    },
    { confidence: 'likely', causedBy: [] },
  ),
  quiet('apiservice/unavailable', 'it answers, whatever a client logged before', (f) => {
    serveApi(f);
    addApiClient(f);
  }),

  fires('apiservice/other-provider', 'the APIService leads to another namespace', (f) => displace(f, 'agent'), {
    summary: /agent\/widget-webhook/,
  }),
  quiet('apiservice/other-provider', 'it leads to its own server', (f) => displace(f, 'widgets')),
];
