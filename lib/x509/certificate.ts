import { X509Certificate } from 'node:crypto';
import { memoizeText, present } from '@/lib/text/collections';
import { fieldsOf, type GeneralName } from './fields';

export interface Certificate {
  /** SHA-256, as OpenSSL prints it. */
  fingerprint: string;
  commonName: string;
  subject: string;
  issuer: string;
  notBefore: number;
  notAfter: number;
  hasAltNames: boolean;
  dnsNames: string[];
  ipAddresses: string[];
  uris: string[];
  /** The three lists above and the e-mail addresses, in the certificate's own order. */
  altNames: string[];
  isCa: boolean;
  /** Whether Go accepts it as an issuer: a CA or a version 1 certificate, with no key usage that forbids signing. */
  maySign: boolean;
  maxPathLength?: number;
  extendedUsages: string[];
  permittedDomains: string[];
  excludedDomains: string[];
  weakSignature: boolean;
  unknownCriticalExtension: boolean;
  isSignedBy(issuer: Certificate): boolean;
  native: X509Certificate;
}

const PEM_BLOCK = /-----BEGIN CERTIFICATE-----[\sA-Za-z\d+/=]+-----END CERTIFICATE-----/g;
/** MD5 and SHA-1, with RSA, DSA and ECDSA. */
const WEAK_SIGNATURES = ['1.2.840.113549.1.1.4', '1.2.840.113549.1.1.5', '1.2.840.10040.4.3', '1.2.840.10045.4.1'];
/** The id-ce extensions that Go understands. */
const UNDERSTOOD = /^2\.5\.29\.(14|15|17|19|30|31|32|33|35|36|37|54)$/;

/** The certificates in a text, and nothing else of it: no key, no preamble. */
export function pemBlocks(text: string): string[] {
  return text.match(PEM_BLOCK) ?? [];
}

/** A certificate can parse and still hold a damaged public key, which then signs nothing. */
function isSignedWith(certificate: X509Certificate, issuer: X509Certificate): boolean {
  try {
    return certificate.verify(issuer.publicKey);
  } catch {
    return false;
  }
}

const namesOfType = (wanted: GeneralName['type'], names: GeneralName[]) =>
  names.filter(({ type }) => type === wanted).map(({ value }) => value);

function describe(native: X509Certificate): Certificate {
  const fields = fieldsOf(native.raw);
  const { altNames = [], basicConstraints: basic } = fields;
  const signers = new Map<string, boolean>();
  return {
    fingerprint: native.fingerprint256,
    commonName: /^CN=(.*)$/m.exec(native.subject ?? '')?.[1] ?? '',
    subject: (native.subject ?? '').replaceAll('\n', ', '),
    issuer: (native.issuer ?? '').replaceAll('\n', ', '),
    notBefore: fields.notBefore,
    notAfter: fields.notAfter,
    hasAltNames: fields.altNames !== undefined,
    dnsNames: namesOfType('dns', altNames),
    ipAddresses: namesOfType('ip', altNames),
    uris: namesOfType('uri', altNames),
    altNames: altNames.map(({ value }) => value),
    isCa: basic?.isCa ?? false,
    maySign: (basic?.isCa ?? fields.version !== 3) && fields.keyCertSign !== false,
    maxPathLength: basic?.maxPathLength,
    extendedUsages: fields.extendedUsages,
    permittedDomains: namesOfType('dns', fields.permitted),
    excludedDomains: namesOfType('dns', fields.excluded),
    weakSignature: WEAK_SIGNATURES.includes(fields.signatureAlgorithm),
    unknownCriticalExtension: fields.criticalExtensions.some((id) => !UNDERSTOOD.test(id)),
    isSignedBy(issuer) {
      if (!signers.has(issuer.fingerprint)) signers.set(issuer.fingerprint, isSignedWith(native, issuer.native));
      return signers.get(issuer.fingerprint) === true;
    },
    native,
  };
}

/** One certificate is often in a Secret, a caBundle and a handshake, and OpenSSL is slow to parse it. */
const parseBlock = memoizeText(2000, (block): Certificate | undefined => {
  try {
    return describe(new X509Certificate(block));
  } catch {
    return undefined;
  }
});

/** Every certificate that parses. Like Go, it passes over a block that does not. */
export const parseCertificates = memoizeText(2000, (pem): Certificate[] =>
  pemBlocks(pem).map(parseBlock).filter(present),
);

/** A `caBundle`, or a value of a Secret. */
export const parseBase64Certificates = memoizeText(2000, (encoded): Certificate[] =>
  parseCertificates(Buffer.from(encoded, 'base64').toString('latin1')),
);
