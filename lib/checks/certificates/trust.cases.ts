import { createAuthority } from '@/e2e/lab/pki';
import { DAY, HOUR } from '@/lib/text/time';
import { fires, quiet } from '../testing';
import { addApiClient, complain, editedAgo, FORBIDDEN, HOST, serveApi, withoutProbes } from '../testing/backends';

const UNKNOWN = 'x509: certificate signed by unknown authority';

/** Stores and serves another certificate. */
async function install(f, options, authority = f.authority) {
  f.leaf = await authority.issue({ dns: [HOST], ...options });
  f.secret.data['tls.crt'] = btoa(f.leaf.chain);
}

/** Renews the CA, the Secret and the caBundle an hour ago. The pod, five hours old, serves what it did. */
async function rotate(f) {
  const authority = await createAuthority('widget-ca', { age: HOUR });
  const leaf = await authority.issue({ dns: [HOST], age: HOUR });
  Object.assign(f.secret.data, { 'tls.crt': btoa(leaf.chain), 'ca.crt': authority.bundle });
  f.hook.clientConfig.caBundle = authority.bundle;
}

function rejectApiServer(f) {
  f.log(
    `E0101 00:00:00.000000       1 authentication.go:62] Unable to authenticate the request due to an error: ${UNKNOWN}`,
    { times: 10 },
  );
}

const badStatus = (code) => ({
  status: 'False',
  reason: 'FailedDiscoveryCheck',
  message: `failing or missing response from https://192.0.2.10:9443/apis: bad status from https://192.0.2.10:9443/apis: ${code}`,
});
const UNAVAILABLE = { reached: false, status: 503, detail: 'service unavailable' };

export default [
  fires('certificate/stale', 'served against stored', rotate, {
    confidence: 'confirmed',
    summary: /another CA of the same name.*is good/,
    fix: /rollout restart/,
  }),
  fires(
    'certificate/stale',
    'with Secrets unread, the pod is older than the CA',
    async (f) => {
      await rotate(f);
      f.unread.Secret = 'forbidden';
    },
    { confidence: 'likely' },
  ),
  fires(
    'certificate/stale',
    "with no handshake, by a caller's errors",
    async (f) => {
      await rotate(f);
      withoutProbes(f);
      complain(f, UNKNOWN);
    },
    { confidence: 'likely', causedBy: [] },
  ),
  fires(
    'certificate/stale',
    'with no handshake, by the body of a 503',
    async (f) => {
      await rotate(f);
      serveApi(f);
      Object.assign(f.answers, {
        handshake: FORBIDDEN,
        api: { ...UNAVAILABLE, detail: `error trying to reach service: ${UNKNOWN}` },
      });
    },
    { confidence: 'likely' },
  ),
  fires(
    'certificate/stale',
    "in a dump with no Secrets, by the server's log and a client's",
    async (f) => {
      await rotate(f);
      serveApi(f);
      withoutProbes(f);
      f.unread.Secret = 'not-collected';
      f.log('2026/01/01 00:00:00 http: TLS handshake error from 192.0.2.1:4312: remote error: tls: bad certificate', {
        times: 10,
      });
      addApiClient(f);
    },
    { confidence: 'likely', causedBy: [] },
  ),
  quiet('certificate/stale', 'the kubelet has not refreshed the mount yet', async (f) => {
    await rotate(f);
    editedAgo(f, f.secret, '40s');
  }),
  quiet('certificate/stale', 'a pod that is older than its Secret, and nothing fails', async (f) => {
    await rotate(f);
    withoutProbes(f);
  }),

  fires(
    'certificate/stale-client-ca',
    'it answers 401, and logs why',
    (f) => {
      serveApi(f, badStatus(401));
      f.answers.api = UNAVAILABLE;
      rejectApiServer(f);
    },
    { confidence: 'confirmed', fix: /rollout restart/ },
  ),
  fires(
    'certificate/stale-client-ca',
    'it takes the API server for anonymous',
    (f) => {
      serveApi(f, badStatus(403));
      f.answers.api = UNAVAILABLE;
      rejectApiServer(f);
    },
    { confidence: 'likely' },
  ),
  fires(
    'certificate/stale-client-ca',
    'in a dump of a cluster whose check takes any status',
    (f) => {
      serveApi(f);
      withoutProbes(f);
      rejectApiServer(f);
      addApiClient(f);
    },
    { confidence: 'likely' },
  ),
  quiet('certificate/stale-client-ca', 'some other client has a bad certificate', (f) => {
    serveApi(f);
    rejectApiServer(f);
  }),

  fires('certificate/expired', 'the serving certificate', (f) => install(f, { left: -HOUR }), {
    severity: 'critical',
    object: { kind: 'Secret' },
    fix: /A restart alone would load the same one/,
  }),
  fires(
    'certificate/expired',
    'the CA in the caBundle',
    async (f) => {
      const authority = await createAuthority('old-ca', { left: -DAY });
      await install(f, {}, authority);
      f.hook.clientConfig.caBundle = authority.bundle;
    },
    { object: { kind: 'ValidatingWebhookConfiguration' }, summary: /issuer \(CN=old-ca\) that expired/ },
  ),
  quiet('certificate/expired', 'an old CA is left in the caBundle beside the new', async (f) => {
    f.hook.clientConfig.caBundle = btoa((await createAuthority('old-ca', { left: -DAY })).cert + f.authority.cert);
  }),
  fires('certificate/not-yet-valid', "the issuer's clock is ahead", (f) => install(f, { age: -HOUR }), {
    fix: /Check the clock/,
  }),
  quiet('certificate/not-yet-valid', 'it was issued a minute ago', (f) => install(f, { age: HOUR / 60 })),

  fires(
    'certificate/name-mismatch',
    'only the cluster.local name',
    (f) => install(f, { dns: [`${HOST}.cluster.local`] }),
    { summary: /and not for widget-webhook\.widgets\.svc/ },
  ),
  fires('certificate/name-mismatch', 'only the Common Name', (f) => install(f, { dns: [], commonName: HOST }), {
    summary: /only in its Common Name/,
  }),
  fires(
    'certificate/name-mismatch',
    'a stored one that is not served yet',
    async (f) => {
      const served = f.leaf;
      await install(f, { dns: [], commonName: HOST });
      f.leaf = served;
    },
    { severity: 'warning', impact: /Calls still pass/ },
  ),
  quiet('certificate/name-mismatch', 'a wildcard', (f) => install(f, { dns: ['*.widgets.svc'] })),
  quiet('certificate/name-mismatch', 'an APIService that skips verification', async (f) => {
    await install(f, { dns: ['localhost'] });
    Object.assign(serveApi(f).spec, { caBundle: undefined, insecureSkipTLSVerify: true });
  }),

  fires(
    'certificate/untrusted',
    'the Secret has the right CA',
    async (f) => {
      f.hook.clientConfig.caBundle = (await createAuthority('other-ca')).bundle;
    },
    { fix: /the CA under ca\.crt/ },
  ),
  fires(
    'certificate/untrusted',
    'the intermediate is not sent',
    async (f) => {
      await install(f, {}, await f.authority.issue({ commonName: 'intermediate', ca: true }));
      f.secret.data['tls.crt'] = f.leaf.bundle;
      f.answers.handshake = { outcome: 'tls', chain: f.leaf.cert };
    },
    { fix: /If CN=intermediate is an intermediate/ },
  ),
  quiet('certificate/untrusted', 'the caBundle holds the leaf itself', (f) =>
    Object.assign(f.hook.clientConfig, { caBundle: f.leaf.bundle }),
  ),
  fires('certificate/unusable', 'a client certificate', (f) => install(f, { usages: ['client'] }), {
    summary: /extended key usage/,
  }),
  quiet('certificate/unusable', 'any usage', (f) => install(f, { usages: ['any'] })),

  fires(
    'certificate/ca-bundle-empty',
    'its injector does not run',
    (f) => {
      f.hook.clientConfig.caBundle = undefined;
      f.webhooks.metadata.annotations['service.beta.openshift.io/inject-cabundle'] = 'true';
    },
    { fix: /no such injector runs/ },
  ),
  quiet('certificate/ca-bundle-empty', 'it is about to be injected', (f) => {
    f.hook.clientConfig.caBundle = undefined;
    editedAgo(f, f.webhooks, '10s');
  }),
  quiet('certificate/ca-bundle-empty', 'a URL, which the system roots may vouch for', (f) =>
    Object.assign(f.hook, { clientConfig: { url: 'https://hooks.example.com' } }),
  ),
  fires('certificate/ca-bundle-invalid', 'it was encoded twice', (f) =>
    Object.assign(f.hook.clientConfig, { caBundle: btoa(f.authority.bundle) }),
  ),
  quiet('certificate/ca-bundle-invalid', 'text before the PEM block', (f) =>
    Object.assign(f.hook.clientConfig, { caBundle: btoa(`# widget-ca\n${f.authority.cert}`) }),
  ),

  fires('certificate/renewal-overdue', 'nothing renews it', (f) => install(f, { age: 360 * DAY, left: 5 * DAY }), {
    severity: 'warning',
    summary: /nothing is known to renew it/,
  }),
  fires(
    'certificate/renewal-overdue',
    'the renewal is stored, and not loaded',
    async (f) => {
      f.leaf = await f.authority.issue({ dns: [HOST], age: 88 * DAY, left: 2 * DAY });
    },
    { object: { kind: 'Deployment' }, fix: /rollout restart/ },
  ),
  quiet('certificate/renewal-overdue', 'a week-long certificate on its sixth day', (f) =>
    install(f, { age: 5.8 * DAY, left: 1.2 * DAY }),
  ),
];
