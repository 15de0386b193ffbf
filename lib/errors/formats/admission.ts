import { type CauseOf, format, known } from '../cause';

const SERVICE_URL = /https:\/\/(?<name>[a-z\d-]+)\.(?<namespace>[a-z\d-]+)\.svc\b/;

function failedCall(rest = ''): Pick<CauseOf<'call'>, 'type' | 'reason' | 'service' | 'detail'> {
  const { name, namespace } = SERVICE_URL.exec(rest)?.groups ?? {};
  return {
    type: 'call',
    reason: 'call-failed',
    service: name && namespace ? { namespace, name } : undefined,
    detail: rest.replace(/^failed to call webhook: /, '').replace(/^Post "?https:\S+ /, ''),
  };
}

/** The API server's admission, conversion and aggregation layers. */
export const admission = [
  format(/failed calling (?:admission )?webhook "(?<webhook>[^"]+)": (?<rest>.*)/is, ({ webhook, rest }) => ({
    ...failedCall(rest),
    webhook,
  })),
  format(
    /conversion webhook for (?:(?<group>[a-z\d.-]+)\/\w+, Kind=(?<kind>\w+))?.{0,300}? (?:failed: |(?=returned ))(?<rest>.*)/is,
    ({ group, kind, rest }) => ({ ...failedCall(rest), converts: group && kind ? { group, kind } : undefined }),
  ),
  format(/admission webhook "(?<webhook>[^"]+)" denied the request:? ?(?<detail>.*)/s, ({ webhook, detail = '' }) => ({
    type: 'denied',
    reason: 'denied',
    webhook,
    detail,
  })),
  format(
    /ValidatingAdmissionPolicy '(?<policy>[^']+)'(?: with binding '[^']+')? denied request: (?<detail>.*)/s,
    ({ policy, detail = '' }) => ({ type: 'denied', reason: 'denied-by-policy', policy, detail }),
  ),
  known('no-dry-run', /admission webhook "[^"]+" does not support dry run/),

  // What the API server says of a call that it made.
  known('no-handler', /could not find the requested resource|(?<![.:\d])404\b/, 'call'),
  known('no-handler', /bad status from \S+ 404\b/, 'call'),
  known('backend-unauthorized', /bad status from \S+ 401\b/, 'call'),
  known('backend-forbids', /bad status from \S+ 403\b/, 'call'),
  known('backend-error', /bad status from \S+ 5\d\d|an error on the server|unable to handle the request/, 'call'),
  known('bad-review', /(?:invalid webhook response|json parse error|couldn't get version).*/s, 'call'),
  known('review-rejected', /server rejected our request/, 'call'),
  known('bad-conversion', /^returned (?:\d+ objects|invalid).*/s, 'call'),
  known('marked-unavailable', /^service unavailable/, 'call'),
  known('service-type', /ClusterIP "None"|unsupported service type/, 'call'),
  known('no-service', /service "[^"]*" not found|service\/\S+ in \S+ is not present/, 'call'),
  known('no-service-port', /no service port|is not listening on port/, 'call'),
  known('no-endpoints', /no endpoints available|cannot find endpoint.*|have no addresses/, 'call'),
  known('bad-bundle', /parse bytes as PEM/, 'call'),
  known('no-pod-route', /Address is not allowed/, 'call'),
  known('no-tunnel', /No agent available|No SSH tunnels currently open/, 'call'),
  // Go reports a proxy's refusal as the bare text of its status.
  known(
    'proxy',
    /(?<=^|: )(?:Forbidden|Bad Gateway|Service Unavailable|Gateway Time-?out|Proxy Authentication Required)$/,
    'call',
  ),
  known('timeout', /no answer|deadline exceeded|timeout|timed out/i, 'call'),
  known('reset', /unreachable|connection lost|proxy error|stream error|\bEOF\b/, 'call'),
];
