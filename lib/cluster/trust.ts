import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import tls from 'node:tls';

/** Where Linux distributions and the BSDs keep their bundle. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];

function certificatesIn(file: string | undefined): string[] {
  try {
    return readFileSync(file ?? '', 'utf8').match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  } catch {
    return [];
  }
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}

let roots: string[] | undefined;

/** The system's trust store, found as kubectl finds it, together with what Node.js trusts by itself. */
export function systemRoots(): string[] {
  if (roots) return roots;
  const { SSL_CERT_FILE: bundle, SSL_CERT_DIR: folders, NODE_EXTRA_CA_CERTS: extra } = process.env;
  const files = [...(bundle ? [bundle] : BUNDLES), ...(folders?.split(path.delimiter) ?? FOLDERS).flatMap(filesIn)];
  // The stores of macOS and Windows are not files, and Node.js reads them from 22.15 on.
  const native = (tls as { getCACertificates?(store: string): string[] }).getCACertificates?.('system') ?? [];
  const all = [...[...files, extra].flatMap(certificatesIn), ...native, ...tls.rootCertificates];
  roots = [...new Map(all.map((pem) => [pem.replace(/\s/g, ''), pem])).values()];
  return roots;
}
