import { addApiClient, callError, failPath, logFailedCalls, serveApi, withoutProbes } from '@/lib/testing/backends';
import { texts } from '@/lib/testing/texts';

const FAILING = 'webhook/calls-failing';
const UNAVAILABLE = 'apiservice/unavailable';
const URL = 'https://192.0.2.10:9443/apis/stats.example.com/v1';
const zap = (error) =>
  JSON.stringify({ level: 'error', msg: 'Reconciler error', namespace: 'widgets', name: 'first', error });
const untrusted = (why) =>
  `x509: certificate signed by unknown authority (possibly because of "${why}" while trying to verify candidate authority certificate "ca")`;

/** Nothing but the error itself can be seen. */
function withOnlyTheError(f) {
  withoutProbes(f);
  f.unread.Secret = 'forbidden';
}

export default [
  ...texts(
    (f, cause) => {
      withOnlyTheError(f);
      logFailedCalls(f, cause);
    },
    [
      ['x509: certificate is not valid for any names, but wanted to match a', /as a mesh proxy does/],
      ['x509: certificate relies on legacy Common Name field, use SANs instead', /only in the Common Name/],
      ['x509: certificate is valid for a, b, not c', /for another name/],
      ['x509: certificate is valid for 101 names, but none matched c', /for another name/],
      [
        "x509: cannot validate certificate for 192.0.2.1 because it doesn't contain any IP SANs",
        /called by an IP address/,
      ],
      ['x509: certificate has expired or is not yet valid: current time a is after b', /out of date/],
      ['x509: certificate has expired or is not yet valid: current time a is before b', /is not valid yet/],
      ['tls: failed to verify certificate: x509: certificate signed by unknown authority', /has no CA that signed/],
      [untrusted('crypto/rsa: verification error'), /made anew under the same name/],
      [untrusted('x509: ECDSA verification failure'), /made anew under the same name/],
      [untrusted('x509: cannot verify signature: insecure algorithm SHA1-RSA'), /signed with SHA-1/],
      [untrusted('x509: invalid signature: parent certificate cannot sign this kind of certificate'), /is no CA/],
      ['x509: certificate specifies an incompatible key usage', /not meant for a server/],
      ['x509: certificate is not authorized to sign other certificates', /is no CA/],
      ['x509: too many intermediates for path length constraint', /longer than a CA in it allows/],
      [
        'x509: a root or intermediate certificate is not authorized to sign for this name: DNS name "a"',
        /may not sign/,
      ],
      [
        'could not get REST client: unable to load root certificates: unable to parse bytes as PEM block',
        /holds no certificate/,
      ],
      ['http: server gave HTTP response to HTTPS client', /plain HTTP/],
      ['remote error: tls: internal error', /no certificate to present/],
      ['remote error: tls: certificate required', /demands a client certificate/],
      ['remote error: tls: protocol version not supported', /in common/],
      ['the server could not find the requested resource', /no handler/],
      ['received invalid webhook response: expected response.uid', /not a valid review/],
      ['cannot route to service with ClusterIP "None"', /type of Service/],
      ['unsupported service type "ExternalName"', /type of Service/],
      ['service "widget-webhook" not found', /was not there/],
      ['no service port 443 found for service "widget-webhook"', /does not have the port/],
      ['no endpoints available for service "widget-webhook"', /nothing behind it/],
      ['No agent available', /konnectivity/],
      ['Address is not allowed', /no route to the pod network/],
      ['Service Unavailable', /HTTP proxy/],
      ['proxyconnect tcp: dial tcp 192.0.2.8:3128: connect: connection refused', /HTTP proxy/],
      ['dial tcp: lookup hooks.example.com on 192.0.2.53:53: no such host', /cannot resolve its name/],
      ['dial tcp 192.0.2.10:9443: connect: connection refused', /connection is refused/],
      ['dial tcp 192.0.2.10:9443: connect: no route to host', /cut on the way/],
      ['dial tcp 192.0.2.10:9443: i/o timeout', /time out/],
      ['context deadline exceeded', /time out/],
      ['net/http: TLS handshake timeout', /time out/],
      ['net/http: request canceled (Client.Timeout exceeded while awaiting headers)', /time out/],
      ['read: connection reset by peer', /cut on the way/],
      ['EOF', /cut on the way/],
    ].map(([cause, reading]) => [cause, FAILING, reading]),
  ),

  ...texts(
    (f, error) => {
      withOnlyTheError(f);
      f.crd.spec.conversion = { strategy: 'Webhook', webhook: { clientConfig: f.hook.clientConfig } };
      f.log(zap(error), { times: 10 });
    },
    [
      [callError('EOF'), FAILING, /cut on the way/],
      [
        'failed calling admission webhook "validate.widget.example.com": Post https://widget-webhook.widgets.svc:443/v: EOF',
        FAILING,
        /cut on the way/,
      ],
      [
        'conversion webhook for widget.example.com/v1, Kind=Widget failed: Post "https://widget-webhook.widgets.svc:443/c": EOF',
        FAILING,
        /cut on the way/,
      ],
      [
        'admission webhook "a.example.com" denied the request: too large',
        'reconcile/persistent-error',
        /a working webhook denies/,
      ],
      ['admission webhook "a.example.com" does not support dry run', 'reconcile/persistent-error', /side effects/],
      [
        'http: TLS handshake error from 192.0.2.1:4711: remote error: tls: bad certificate',
        'reconcile/persistent-error',
        /a client does not trust/,
      ],
      ['http: TLS handshake error from 192.0.2.1:4711: EOF', 'reconcile/persistent-error'],
    ],
  ),

  ...texts(failPath, [
    ['Address is not allowed', 'webhook/unreachable', /no route to the pod network/],
    ['No agent available', 'webhook/unreachable', /konnectivity/],
  ]),

  ...texts(
    (f, detail) => {
      failPath(f, 'connect: connection refused');
      f.answers.handshake = { outcome: 'refused', detail };
    },
    [
      [
        'error forwarding port 9443 to pod a1, uid b2: connection refused',
        'webhook/not-listening',
        /nothing listening/,
      ],
    ],
  ),

  ...texts(
    (f, message) => {
      withOnlyTheError(f);
      serveApi(f, { status: 'False', reason: 'Failing', message });
    },
    [
      ['service/widget-webhook in "widgets" is not present', UNAVAILABLE, /was not there/],
      ['service/widget-webhook in "widgets" is not listening on port 443', UNAVAILABLE, /does not have the port/],
      ['cannot find endpoints for service/widget-webhook in "widgets"', UNAVAILABLE, /nothing behind it/],
      ['cannot find endpointslices for service/widget-webhook in "widgets"', UNAVAILABLE, /nothing behind it/],
      [
        'endpoints for service/widget-webhook in "widgets" have no addresses with port name "https"',
        UNAVAILABLE,
        /nothing behind it/,
      ],
      [
        `failing or missing response from ${URL}: dial tcp 192.0.2.10:9443: connect: no route to host`,
        UNAVAILABLE,
        /cut on the way/,
      ],
      [`bad status from ${URL}: 401`, 'certificate/stale-client-ca', /front-proxy CA/],
      [`bad status from ${URL}: 403`, UNAVAILABLE, /does not authorize the API server/],
      [`bad status from ${URL}: 404`, UNAVAILABLE, /no handler/],
      [`bad status from ${URL}: 500`, UNAVAILABLE, /an error of its own/],
      [`timed out waiting for ${URL}`, UNAVAILABLE, /time out/],
      [`no response from ${URL}: connect: connection refused`, UNAVAILABLE, /connection is refused/],
    ],
  ),

  ...texts(
    (f, detail) => {
      serveApi(f);
      f.answers.api = { reached: false, status: 503, detail };
    },
    [
      ['service unavailable', UNAVAILABLE, /has marked it unavailable/],
      ['error trying to reach service: i/o timeout', UNAVAILABLE, /time out/],
    ],
  ),

  ...texts(
    (f, error) => {
      withOnlyTheError(f);
      serveApi(f);
      addApiClient(f);
      f.log(zap(error), { times: 10 });
    },
    [
      [
        'Unable to authenticate the request: x509: certificate signed by unknown authority',
        'certificate/stale-client-ca',
        /front-proxy CA/,
      ],
      [
        'unable to retrieve the complete list of server APIs: stats.example.com/v1: stale GroupVersion discovery: stats.example.com/v1',
        'reconcile/blocked',
        /calls to API stats/,
      ],
    ],
  ),
];
