import 'reflect-metadata';
import { KeyObject, randomBytes, type webcrypto } from 'node:crypto';
import * as x509 from '@peculiar/x509';
import { DAY } from '@/lib/text/time';

const ALGORITHMS = {
  ec: { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' },
  rsa: { name: 'RSASSA-PKCS1-v1_5', modulusLength: 2048, publicExponent: Uint8Array.of(1, 0, 1), hash: 'SHA-256' },
};
const USAGES = {
  server: x509.ExtendedKeyUsage.serverAuth,
  client: x509.ExtendedKeyUsage.clientAuth,
  any: '2.5.29.37.0',
};

export interface CertificateOptions {
  commonName?: string;
  dns?: string[];
  ips?: string[];
  uris?: string[];
  /** How long ago it became valid, and how long it has left, in milliseconds. Either may be negative. */
  age?: number;
  left?: number;
  usages?: (keyof typeof USAGES)[];
  ca?: boolean;
  pathLength?: number;
  /** Whether its key usage allows signing certificates. By default, whether it is a CA. */
  signs?: boolean;
  keys?: CryptoKeyPair;
  /** Of an ECDSA signature. An RSA key has its own. */
  hash?: 'SHA-1' | 'SHA-256';
  extensions?: x509.Extension[];
}

export function generateKeys(algorithm: keyof typeof ALGORITHMS = 'ec'): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHMS[algorithm], true, ['sign', 'verify']);
}

/** A certificate with its key. */
export class Identity {
  readonly cert: string;
  readonly key: string;

  constructor(
    readonly certificate: x509.X509Certificate,
    readonly keys: CryptoKeyPair,
    readonly issuer?: Identity,
  ) {
    this.cert = `${certificate.toString('pem')}\n`;
    this.key = String(KeyObject.from(keys.privateKey as webcrypto.CryptoKey).export({ type: 'pkcs8', format: 'pem' }));
  }

  /** What a server sends: this certificate and its intermediates, without the root. */
  get chain(): string {
    return this.cert + (this.issuer?.issuer ? this.issuer.chain : '');
  }

  get root(): Identity {
    return this.issuer?.root ?? this;
  }

  /** As a `caBundle` field takes it. */
  get bundle(): string {
    return btoa(this.cert);
  }

  issue(options: CertificateOptions): Promise<Identity> {
    return createIdentity(options, this);
  }
}

/** Self-signed unless an issuer is given. */
export async function createIdentity(options: CertificateOptions, issuer?: Identity): Promise<Identity> {
  const { dns = [], ips = [], uris = [], ca = false, signs = ca, usages = ca ? [] : ['server'] } = options;
  const { age = (ca ? 200 : 12) * DAY, left = (ca ? 3450 : 78) * DAY, commonName = dns[0] } = options;
  const keys = options.keys ?? (await generateKeys());
  const names = Object.entries({ dns, ip: ips, url: uris }).flatMap(([type, values]) =>
    values.map((value) => ({ type, value }) as x509.JsonGeneralName),
  );
  const subject = new x509.Name([commonName ? { CN: [commonName] } : { O: ['cluster.local'] }]);
  const signingKey = (issuer?.keys ?? keys).privateKey;
  const { digitalSignature, keyCertSign } = x509.KeyUsageFlags;
  const certificate = await x509.X509CertificateGenerator.create({
    serialNumber: `1${randomBytes(8).toString('hex').slice(1)}`,
    subject,
    issuer: issuer?.certificate.subjectName ?? subject,
    notBefore: new Date(Date.now() - age),
    notAfter: new Date(Date.now() + left),
    publicKey: keys.publicKey,
    signingKey,
    signingAlgorithm: { name: signingKey.algorithm.name, hash: options.hash ?? 'SHA-256' },
    extensions: [
      new x509.BasicConstraintsExtension(ca, options.pathLength, true),
      new x509.KeyUsagesExtension(digitalSignature | (signs ? keyCertSign : 0), true),
      ...(usages.length > 0 ? [new x509.ExtendedKeyUsageExtension(usages.map((usage) => USAGES[usage]))] : []),
      ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
      ...(options.extensions ?? []),
    ],
  });
  return new Identity(certificate, keys, issuer);
}

export function createAuthority(commonName: string, options: CertificateOptions = {}): Promise<Identity> {
  return createIdentity({ commonName, ca: true, ...options });
}
