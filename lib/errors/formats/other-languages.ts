import { format, known } from '../cause';
import type { Reason } from '../hints';
import { connectionError } from './go-net';
import { FILE_ERRNO, fileError } from './go-runtime';

const unresolved = (reason: Reason, pattern: RegExp) => format(pattern, ({ host }) => ({ type: 'net', reason, host }));
const tls = (reason: Reason, pattern: RegExp) => format(pattern, ({ host }) => ({ type: 'tls', reason, host }));

const HOST = String.raw`(?<host>[\w.-]*\w)`;
const ERRNO = '(?<errno>Connection refused|timed out|No route to host|Network is unreachable|Connection reset)';

/** The same facts as the clients of Java, Python, Rust and Node print them. */
export const otherLanguages = [
  unresolved(
    'dns-unreachable',
    new RegExp(`(?:UnknownHostException: ${HOST}: )?Temporary failure in name resolution|EAI_AGAIN`),
  ),
  unresolved(
    'no-such-host',
    new RegExp(`(?:UnknownHostException: (?:Failed to resolve ')?|Failed to resolve '|ENOTFOUND )${HOST}`),
  ),
  unresolved('no-such-host', /Name or service not known|failed to lookup address information/),
  // Netty, Apache's client, urllib3, aiohttp and Node, in that order.
  format(new RegExp(String.raw`${ERRNO}: (?:${HOST})?/[\d.]+:(?<port>\d+)`, 'i'), connectionError),
  format(new RegExp(String.raw`Connect to (?:${HOST}|/[\d.]+):(?<port>\d+).{0,200}?${ERRNO}`, 'i'), connectionError),
  format(/Failed to connect to [\w.-]*\/(?<host>[\d.]+):(?<port>\d+)/, connectionError),
  format(
    new RegExp(String.raw`ConnectionPool\(host='${HOST}', port=(?<port>\d+)\)(?:.{0,40}? url: (?<path>/\S{0,500}))?`),
    ({ host, port, path = '' }) => ({ type: 'http', reason: 'url', url: `https://${host}:${port}${path}` }),
  ),
  format(new RegExp(String.raw`Cannot connect to host ${HOST}:(?<port>\d+)`), ({ host, port }) => ({
    type: 'http',
    reason: 'url',
    url: `https://${host}:${port}`,
  })),
  format(
    new RegExp(String.raw`connect E(?<errno>CONNREFUSED|TIMEDOUT|HOSTUNREACH) ${HOST}:(?<port>\d+)`),
    connectionError,
  ),
  format(/connect timed out|ConnectTimeout|SocketTimeoutException|\bTimedOut\b/i, connectionError),

  tls(
    'unknown-authority',
    /PKIX path building failed|unable to get local issuer certificate|self.signed certificate|UnknownIssuer/,
  ),
  tls('expired', /CertificateExpiredException|verify failed: certificate has expired/),
  tls('wrong-name', new RegExp(`(?:No subject alternative DNS name matching|certificate is not valid for) '?${HOST}`)),
  tls('bad-chain', /PKIX path|CERTIFICATE_VERIFY_FAILED/),

  format(new RegExp(`${FILE_ERRNO}: '(?<path>/[^']{0,400})'`, 'i'), fileError),
  format(new RegExp(String.raw`(?<![\w:/.])(?<path>/\S{1,400}) \(${FILE_ERRNO}\)`, 'i'), fileError),
  known(
    'undecodable',
    /MismatchedInputException|InvalidFormatException|Cannot deserialize|unknown variant|missing field/,
  ),
  known('unknown-field', /Unrecognized ?(?:field|Property)/),
  known('heap-full', /OutOfMemoryError/),
  known('crash-bug', /NullPointerException/),
  known('lock-held', /Failed to acquire lock /),
];
