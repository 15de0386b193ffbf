import { format, known } from '../cause';
import type { Reason } from '../hints';

const tls = (reason: Reason, pattern: RegExp) =>
  format(pattern, ({ host, names, verifiedAt, notAfter }) => ({
    type: 'tls',
    reason,
    host,
    names: names?.split(', '),
    verifiedAt,
    notAfter,
  }));

const HOST = String.raw`(?<host>[\w.*-]*\w)`;

/** crypto/x509 and crypto/tls. */
export const goTls = [
  known(
    'client-refuses-certificate',
    /TLS handshake error.{0,100}remote error: tls: (?:bad|unknown|expired) certificate/i,
  ),
  known('handshake-noise', /TLS handshake error.*/is),
  known('kubelet-certificate', /https:\/\/\S{1,300}:10250\/.{0,300}x509: .*/s),
  tls('no-names', new RegExp(`x509: certificate is not valid for any names(?:, but wanted to match ${HOST})?`)),
  tls('common-name', /x509: certificate relies on legacy Common Name/),
  tls('no-ip-name', new RegExp(`x509: cannot validate certificate for ${HOST} because it doesn't contain any IP SANs`)),
  tls(
    'wrong-name',
    new RegExp(`x509: certificate is valid for (?:\\d+ names, but none matched|(?<names>.{1,3000}?), not) ${HOST}`),
  ),
  tls('not-yet-valid', /x509: certificate has expired or is not yet valid: current time (?<verifiedAt>\S+) is before/),
  tls(
    'expired',
    /x509: certificate has expired or is not yet valid(?:: current time (?<verifiedAt>\S+) is after (?<notAfter>[\w:+-]+))?/,
  ),
  tls('sha1', /x509: .{0,200}insecure algorithm/),
  tls('issuer-not-ca', /x509: .{0,200}parent certificate cannot sign/),
  tls('ca-replaced', /x509: .{0,200}verification (?:error|failure)/),
  tls('unknown-authority', /x509: certificate signed by unknown authority/),
  tls('key-usage', /x509: certificate specifies an incompatible key usage/),
  tls('cannot-sign', /x509: certificate is not authorized to sign other/),
  tls('path-length', /x509: too many intermediates for path length constraint/),
  tls('name-constraint', /x509: .{0,80}not authorized to sign for this name/),
  tls('bad-chain', /x509: /),
  tls('key-mismatch', /private key (?:type )?does not match public key/),
  tls('no-pem', /failed to find (?:any|certificate|"CERTIFICATE") PEM (?:data|block)/),
  tls('plain-http', /HTTP response to HTTPS|not look like a TLS handshake/),
  tls('no-certificate', /remote error: tls: (?:internal error|unrecognized name)/),
  tls(
    'client-certificate',
    /remote error: tls: (?:certificate required|bad certificate|unknown certificate|expired certificate)/,
  ),
  tls('no-common-cipher', /tls: (?:protocol version|handshake failure|no cipher)/),
];
