import { isIP } from 'node:net';
import type { Certificate } from './certificate';

/** Why Go's crypto/x509, and so the API server, refuses a chain. Node's own verdict differs in both directions. */
export type ChainRefusal =
  | { type: 'expired' | 'not-yet-valid'; certificate: Certificate }
  | { type: 'wrong-name'; onlyInCommonName: boolean }
  | { type: 'unknown-authority'; namesake?: Certificate }
  | { type: 'unusable'; certificate: Certificate; reason: string };

export interface Expectation {
  host: string;
  /** Undefined when the roots cannot be known, as with a system store: then only the leaf is verified. */
  roots?: Certificate[];
  now: number;
}

const SERVER_USAGES = ['1.3.6.1.5.5.7.3.1', '2.5.29.37.0'];
const MAX_CHAIN = 10;

function nameMatches(pattern: string, host: string): boolean {
  const [wanted, offered] = [host.toLowerCase().replace(/\.$/, '').split('.'), pattern.toLowerCase().split('.')];
  return (
    wanted.length === offered.length && offered.every((label, i) => label === wanted[i] || (i === 0 && label === '*'))
  );
}

export function coversHost(certificate: Certificate, host: string): boolean {
  const address = host.replace(/^\[|\]$/g, '');
  if (isIP(address)) return certificate.native.checkIP(address) !== undefined;
  return certificate.dnsNames.some((pattern) => nameMatches(pattern, host));
}

function unusable(certificate: Certificate, reason: string): ChainRefusal {
  return { type: 'unusable', certificate, reason };
}

function checkAlone(certificate: Certificate, now: number): ChainRefusal | undefined {
  if (certificate.unknownCriticalExtension)
    return unusable(certificate, 'has a critical extension that Go does not know');
  if (now < certificate.notBefore) return { type: 'not-yet-valid', certificate };
  return now > certificate.notAfter ? { type: 'expired', certificate } : undefined;
}

function withinDomain(name: string, domain: string): boolean {
  const [lowerName, lowerDomain] = [name.toLowerCase(), domain.toLowerCase()];
  return lowerDomain.startsWith('.') ? lowerName.endsWith(lowerDomain) : `.${lowerName}`.endsWith(`.${lowerDomain}`);
}

function checkAsIssuer(issuer: Certificate, below: Certificate[], now: number): ChainRefusal | undefined {
  const barred = below
    .flatMap(({ dnsNames }) => dnsNames)
    .find(
      (name) =>
        issuer.excludedDomains.some((domain) => withinDomain(name, domain)) ||
        (issuer.permittedDomains.length > 0 && !issuer.permittedDomains.some((domain) => withinDomain(name, domain))),
    );
  const tooDeep = issuer.maxPathLength !== undefined && below.length - 1 > issuer.maxPathLength;
  return (
    checkAlone(issuer, now) ??
    (barred ? unusable(issuer, `has name constraints that forbid ${barred}`) : undefined) ??
    (tooDeep ? unusable(issuer, 'allows fewer intermediates below it than the chain has') : undefined)
  );
}

interface Search {
  chains: Certificate[][];
  refusal?: ChainRefusal;
}

function buildChains(chain: Certificate[], intermediates: Certificate[], roots: Certificate[], now: number): Search {
  const child = chain.at(-1) as Certificate;
  const search: Search = { chains: [] };
  let hint: ChainRefusal = { type: 'unknown-authority' };
  for (const candidate of [...roots, ...intermediates]) {
    if (candidate.subject !== child.issuer || chain.length >= MAX_CHAIN) continue;
    if (chain.some(({ fingerprint }) => fingerprint === candidate.fingerprint)) continue;
    if (!child.isSignedBy(candidate)) hint = { type: 'unknown-authority', namesake: candidate };
    else if (!candidate.maySign) hint = unusable(candidate, 'is not allowed to sign certificates');
    else if (child.weakSignature) hint = unusable(child, 'is signed with SHA-1 or MD5, which Go refuses');
    else {
      const longer = [...chain, candidate];
      const refusal = checkAsIssuer(candidate, chain, now);
      const above = refusal || roots.includes(candidate) ? undefined : buildChains(longer, intermediates, roots, now);
      search.chains.push(...(refusal ? [] : (above?.chains ?? [longer])));
      search.refusal = refusal ?? above?.refusal ?? search.refusal;
    }
  }
  return { chains: search.chains, refusal: search.chains.length > 0 ? undefined : (search.refusal ?? hint) };
}

function servesTls({ extendedUsages }: Certificate): boolean {
  return extendedUsages.length === 0 || extendedUsages.some((usage) => SERVER_USAGES.includes(usage));
}

/** Verifies a chain, leaf first, in Go's order: dates, host name, trust, extended key usage. The first failure wins. */
export function verifyChain([leaf, ...intermediates]: Certificate[], { host, roots, now }: Expectation): Search {
  const refuse = (refusal: ChainRefusal): Search => ({ chains: [], refusal });
  if (!leaf) return refuse({ type: 'unknown-authority' });
  const alone = checkAlone(leaf, now);
  if (alone) return refuse(alone);
  if (!coversHost(leaf, host)) {
    return refuse({ type: 'wrong-name', onlyInCommonName: !leaf.hasAltNames && nameMatches(leaf.commonName, host) });
  }
  const isAnchor = !roots || roots.some(({ fingerprint }) => fingerprint === leaf.fingerprint);
  const search: Search = isAnchor
    ? { chains: [[leaf]] }
    : buildChains([leaf], intermediates.slice(0, MAX_CHAIN), roots, now);
  if (search.refusal) return search;
  const chains = search.chains.filter((chain) => chain.every(servesTls));
  if (chains.length > 0) return { chains };
  const culprit = search.chains.flat().find((link) => !servesTls(link)) ?? leaf;
  return refuse(unusable(culprit, 'has an extended key usage that leaves out server authentication'));
}
