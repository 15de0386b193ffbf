import type { CertSecret } from '@/lib/discovery/secrets';
import type { Renewal } from '@/lib/knowledge/renewal';
import { renewalPoint } from '@/lib/knowledge/renewal';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf, titleOf } from '@/lib/snapshot/objects';
import type { ManagedCertificate, Secret } from '@/lib/snapshot/schemas/secrets';
import { foundValue } from '@/lib/snapshot/snapshot';
import { sortBy, uniqueBy } from '@/lib/text/collections';
import { formatTime, toMs } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import { type Certificate, parseBase64Certificates, parseCertificates } from '@/lib/x509/certificate';
import { coversHost } from '@/lib/x509/verify';
import type { Evidence, Model } from '../model';
import type { Inspection, Server } from '../webhooks/inspection';

/** The certificates under one key of a Secret. */
export interface Stored {
  secret: Secret;
  key: string;
  leaf: Certificate;
  chain: Certificate[];
}

/** Found by content, under whatever key. */
export function storedIn(secret: Secret): Stored[] {
  return Object.entries(secret.data).flatMap(([key, value]) => {
    const chain = parseBase64Certificates(value);
    return chain[0] ? [{ secret, key, leaf: chain[0], chain }] : [];
  });
}

export function secretsIn(mentions: CertSecret[]): Secret[] {
  return uniqueBy(
    mentions.flatMap(({ read }) => foundValue(read) ?? []),
    ({ metadata }) => `${metadata.namespace}/${metadata.name}`,
  );
}

export function servedBy({ handshake }: Server): Certificate[] {
  const result = foundValue(handshake);
  return result?.outcome === 'tls' ? parseCertificates(result.chain) : [];
}

/** The stored certificate that a backend is meant to serve. `isSure` when more than its being the only one says so. */
export function storedFor({ backend, secrets, servers }: Inspection): (Stored & { isSure: boolean }) | undefined {
  const served = servers.flatMap((server) =>
    servedBy(server)
      .slice(0, 1)
      .map(({ fingerprint }) => fingerprint),
  );
  const isOwn = (mention: CertSecret) =>
    mention.backend ? mention.backend === backend : !mention.workload || backend.workloads.includes(mention.workload);
  const candidates = secrets.filter(isOwn).flatMap((mention) =>
    secretsIn([mention])
      .flatMap(storedIn)
      .flatMap((stored) => {
        const isAuthority =
          /^(ca|root|olmCAKey)|[-_.]ca\b/i.test(stored.key) || (stored.leaf.isCa && stored.leaf.dnsNames.length === 0);
        const isNamed = mention.backend === backend;
        const signs = [
          served.includes(stored.leaf.fingerprint),
          coversHost(stored.leaf, backend.host) || stored.leaf.commonName === backend.host,
          isNamed,
        ];
        const isForOtherUse =
          /metrics|client|etcd|proxy/.test(stored.secret.metadata.name) &&
          !/webhook|serving/.test(stored.secret.metadata.name);
        const score = signs.reduce((total, sign) => total * 2 + Number(sign), 0);
        return (isAuthority && !signs[0]) || (isForOtherUse && score === 0)
          ? []
          : [{ ...stored, score, isSure: score > 0 }];
      }),
  );
  const [best, ...rest] = uniqueBy(
    sortBy(candidates, ({ score }) => -score),
    ({ leaf }) => leaf.fingerprint,
  );
  return best && (best.isSure || rest.length === 0) ? best : undefined;
}

/** The cert-manager Certificates that fill a Secret. More than one is a mistake. */
export function managersOf(model: Model, namespace: string, secretName: string): ManagedCertificate[] {
  const { items } = model.view.list(Kinds.Certificate, namespace);
  return sortBy(
    items.filter(({ spec }) => spec.secretName === secretName),
    ({ metadata }) => metadata.name,
  );
}

export function managerOf(model: Model, namespace: string, secretName: string): ManagedCertificate | undefined {
  return managersOf(model, namespace, secretName)[0];
}

export function isRenewalDisabled({ spec }: ManagedCertificate): boolean {
  return spec.renewal?.policy === 'Disabled';
}

export function renewalOf(model: Model, certificate: Certificate, secret?: Secret): Renewal {
  const manager = secret && managerOf(model, namespaceOf(secret), secret.metadata.name);
  if (manager && isRenewalDisabled(manager))
    return { ...renewalPoint([], certificate.notBefore, certificate.notAfter), isDisabled: true };
  const status = manager?.status;
  const isDescribed = status?.renewalTime && Math.abs(toMs(status.notAfter) - certificate.notAfter) < 2000;
  if (isDescribed) return { at: toMs(status.renewalTime), by: 'cert-manager' };
  const markers = secret
    ? [
        secret.metadata.name,
        ...Object.keys({ ...secret.data, ...secret.metadata.labels, ...secret.metadata.annotations }),
      ]
    : [];
  return renewalPoint(markers, certificate.notBefore, certificate.notAfter);
}

export function describeCertificate({
  dnsNames,
  uris,
  subject,
  issuer,
  notBefore,
  notAfter,
  fingerprint,
}: Certificate): string {
  const names = listOf([...dnsNames, ...uris], 6) || `no SAN (subject ${subject || 'empty'})`;
  return `For ${names}; issued by ${issuer || 'an unnamed issuer'}; valid from ${formatTime(notBefore)} to ${formatTime(notAfter)}; SHA-256 ${fingerprint.slice(0, 23)}…`;
}

export function storedEvidence(model: Model, { secret, key, leaf }: Stored): Evidence {
  return {
    source: `${titleOf(secret)}, key ${key}`,
    text: describeCertificate(leaf),
    command: model.kubectl.certificate(secret, key),
  };
}
