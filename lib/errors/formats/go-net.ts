import { format, known, type Parsed } from '../cause';
import type { Reason } from '../hints';

/** Our own probes ask for this path, so that a server's error about them can be told from real traffic. */
export const PROBE_PATH = '/opvitals-probe';

const ADDRESS = String.raw`(?<host>\[[\da-f:]+\]|[\w.-]+):(?<port>\d+)`;
const ERRNO =
  'connection refused|i/o timeout|connection timed out|operation timed out|operation not permitted|no route to host|network is unreachable|connection reset by peer|broken pipe';

/** The kernel's words for a failed connection, which every language passes on. */
export function reasonOfErrno(errno: string): Reason {
  if (/refused/i.test(errno)) return 'refused';
  if (/reset|broken pipe/i.test(errno)) return 'reset';
  return /route|unreachable/i.test(errno) ? 'no-route' : 'timeout';
}

export function connectionError({ host, port, errno = '' }: Record<string, string | undefined>): Parsed {
  return {
    type: 'net',
    reason: reasonOfErrno(errno),
    host: host?.replace(/^\[|\]$/g, ''),
    port: Number(port) || undefined,
  };
}

/** `url.Error`, `net.OpError` and `DNSError`. gRPC wraps the same texts. */
export const goNet = [
  known('own-probe', new RegExp(`\\S{0,300}${PROBE_PATH}`)),
  format(/\b(?<url>[a-z][a-z+]{1,20}:\/\/[^\s"'<>,)]{0,2000}[\w/])/, ({ url = '' }) => ({
    type: 'http',
    reason: 'url',
    url,
  })),
  format(/lookup (?<host>[\w.-]*\w)\.?(?: on \S+)?: no such host/, ({ host }) => ({
    type: 'net',
    reason: 'no-such-host',
    host,
  })),
  format(
    new RegExp(
      String.raw`lookup (?<host>[\w.-]*\w)\.?(?: on \S+)?: (?:(?:read|dial|write) (?:udp|tcp) \S+ (?:\w+: )?)?(?:${ERRNO}|server misbehaving|Temporary failure in name resolution|Try again)`,
    ),
    ({ host }) => ({ type: 'net', reason: 'dns-unreachable', host }),
  ),
  known('no-such-host', /no such host|name resolver error: produced zero addresses/),
  format(
    new RegExp(String.raw`(?:dial|read|write) (?:tcp|udp)\d? (?:\S+->)?${ADDRESS}: (?:\w+: )?(?<errno>${ERRNO})`),
    connectionError,
  ),
  format(
    /(?<errno>connection refused|i\/o timeout|connection timed out|no route to host|network is unreachable|connection reset)/i,
    connectionError,
  ),
  format(/Client\.Timeout exceeded|TLS handshake timeout|canceled while waiting for connection/, connectionError),
  known('proxy', /proxyconnect tcp/),
  known('deadline', /deadline exceeded|timed out waiting for the condition/i),
  known('connection-lost', /http2: client connection lost/),
  known('canceled', /context canceled"?$/),
  known('superfluous-header', /superfluous response/),
  known('port-taken', /address already in use/),
  known('handler-panic', /http2?: panic serving \S+ /),
];
