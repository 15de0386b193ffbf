import type { Registration } from '@/lib/discovery/backends';
import type { Reason } from '@/lib/errors/hints';
import { hasReason } from '@/lib/errors/parse';
import { lastEdited, podStart, statusesOf } from '@/lib/snapshot/objects';
import { MASKED_BUNDLE } from '@/lib/snapshot/schemas/extensions';
import { foundValue, isUnread } from '@/lib/snapshot/snapshot';
import { groupBy, present, type Some } from '@/lib/text/collections';
import { earliest, formatTime, toMs } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import { type Certificate, parseBase64Certificates } from '@/lib/x509/certificate';
import { type ChainRefusal, verifyChain } from '@/lib/x509/verify';
import { type LogError, persists } from '../errors/observed';
import { logErrorsOf } from '../errors/streams';
import { type Evidence, type Model, once } from '../model';
import { OWN_ISSUE_MS } from '../thresholds';
import { reasonOfCall } from '../webhooks/failed-calls';
import { apiAnswers, handshakeEvidence, type Inspection, inspections, type Server } from '../webhooks/inspection';
import { describeCertificate, type Stored, servedBy, storedEvidence, storedFor } from './stored';

/** One caBundle of one backend, against what is served and what is stored. */
export interface TlsCheck {
  model: Model;
  inspection: Inspection;
  registrations: Some<Registration>;
  roots: Certificate[];
  stored?: Stored;
}

export function refusalInWords(refusal: ChainRefusal, leaf: Certificate, host: string): string {
  const subject = (link: Certificate) =>
    link.fingerprint === leaf.fingerprint ? '' : `has an issuer (${link.subject}) that `;
  switch (refusal.type) {
    case 'expired':
      return `${subject(refusal.certificate)}expired at ${formatTime(refusal.certificate.notAfter)}`;
    case 'not-yet-valid':
      return `${subject(refusal.certificate)}is not valid before ${formatTime(refusal.certificate.notBefore)}`;
    case 'wrong-name':
      if (refusal.onlyInCommonName)
        return `has ${host} only in its Common Name, which the API server ignores, and no SAN`;
      return leaf.dnsNames.length > 0
        ? `is valid for ${listOf(leaf.dnsNames, 2)}, and not for ${host}`
        : `has no DNS name, and must have ${host}`;
    case 'unknown-authority':
      return `is not signed by a CA in the caBundle${refusal.namesake ? ' (that holds another CA of the same name)' : ''}`;
    case 'unusable':
      return `${subject(refusal.certificate)}${refusal.reason}`;
  }
}

export function verify(
  { model, inspection, roots }: TlsCheck,
  chain: Certificate[],
  against = roots,
): ChainRefusal | undefined {
  return verifyChain(chain, { host: inspection.backend.host, roots: against, now: model.now }).refusal;
}

export function bundleEvidence({ model, registrations: [{ object }], roots }: TlsCheck): Evidence {
  const each = roots
    .slice(0, 3)
    .map(
      ({ subject, notAfter, fingerprint }) =>
        `${subject} (until ${formatTime(notAfter)}; SHA-256 ${fingerprint.slice(0, 23)}…)`,
    );
  return model.fact(object, `caBundle: ${each.join('; ') || 'no certificate'}`);
}

export function runningSince({ pod }: Server): number {
  return toMs(earliest(statusesOf(pod).map(({ state }) => state.running?.startedAt)) ?? podStart(pod));
}

/** Whether it was already running when every CA in the caBundle was made. */
export function predatesRoots({ roots }: TlsCheck, server: Server): boolean {
  return roots.every(({ notBefore }) => notBefore > runningSince(server));
}

/**
 * Since when a server has run that was not probed, if what it loaded then would be refused today. The stored
 * certificate then says nothing about the served one: that depends on whether the process reloads.
 */
export function outlivedItsCertificate(
  model: Model,
  inspection: Inspection,
): { server: Server; since: number } | undefined {
  const leaf = storedFor(inspection)?.leaf;
  if (!leaf || apiAnswers(inspection)) return undefined;
  const roots = inspection.backend.registrations.flatMap(({ caBundle = '' }) => parseBase64Certificates(caBundle));
  const server = inspection.servers.find((each) => {
    const since = runningSince(each);
    const isNewer = ({ notBefore }: Certificate) => notBefore > since + OWN_ISSUE_MS;
    const hasRunOut = model.now - since > leaf.notAfter - leaf.notBefore;
    return isUnread(each.handshake) && isNewer(leaf) && (hasRunOut || roots.every(isNewer));
  });
  return server && { server, since: runningSince(server) };
}

/** Why the API server would not accept a backend's certificate. */
export type TlsFailure = { tls: TlsCheck; chain?: Certificate[]; evidence: Evidence[]; likely?: boolean } & (
  | { type: 'no-bundle' }
  | { type: 'bundle-expired'; root: Certificate }
  /** No Secret holds the certificate, and replicas differ. */
  | { type: 'per-replica'; server: Server; refused: number }
  /** A pod serves what it loaded before a rotation. Without a handshake there is no refusal of our own. */
  | { type: 'stale'; server: Server; refusal?: ChainRefusal }
  /** With `isLatent`, only the stored certificate is refused, and the pods still serve an earlier one. */
  | { type: 'refused'; chain: Certificate[]; refusal: ChainRefusal; server?: Server; isLatent?: boolean }
);

const OUTDATED: Reason[] = ['unknown-authority', 'ca-replaced', 'expired', 'wrong-name'];

/** What a backend's own pods log about clients that refuse their certificate. */
export function refusalsLoggedBy(model: Model, { operator, backend }: Inspection): LogError[] {
  return (operator ? logErrorsOf(model, operator) : []).filter(
    ({ causes, reporter }) =>
      hasReason(causes, 'client-refuses-certificate') && backend.workloads.some((own) => own === reporter.owner),
  );
}

/** With no handshake, as in a dump: the API server refuses a pod that is older than the material which would pass. */
function staleWithoutHandshake(tls: TlsCheck, evidence: Evidence[]): TlsFailure | undefined {
  const { model, inspection, stored } = tls;
  const { apis, servers, failedCalls } = inspection;
  const rotated = stored && Math.max(stored.leaf.notBefore, toMs(lastEdited(stored.secret)) || 0);
  const server = servers.find((each) => (rotated ? rotated > runningSince(each) : predatesRoots(tls, each)));
  if (!server || apiAnswers(inspection)) return undefined;
  const isOutdated = (text: string) => OUTDATED.includes(reasonOfCall(text));
  const replies = apis.flatMap(({ registration, reply }) => {
    const text = foundValue(reply)?.detail ?? '';
    return isOutdated(text) ? [{ source: `GET /apis/${registration.name}`, text }] : [];
  });
  // Any client can refuse a certificate, so the server's own log counts only when calls fail too.
  const errors = failedCalls.length > 0 ? refusalsLoggedBy(model, inspection).filter(persists) : [];
  const seen = [...replies, ...errors.map((each) => each.evidence())];
  if (seen.length === 0 && !failedCalls.some(({ cause }) => isOutdated(cause))) return undefined;
  return { type: 'stale', tls, server, evidence: [...seen, ...evidence], likely: true };
}

function failureOf(tls: TlsCheck): TlsFailure | undefined {
  const { model, inspection, roots, stored } = tls;
  const serving = inspection.servers.filter((server) => servedBy(server).length > 0);
  if (roots.length === 0)
    return { type: 'no-bundle', tls, chain: serving[0] ? servedBy(serving[0]) : stored?.chain, evidence: [] };

  const storedRefusal = stored && verify(tls, stored.chain);
  const refused = serving.flatMap((each) => {
    const refusal = verify(tls, servedBy(each));
    return refusal ? { server: each, refusal, chain: servedBy(each) } : [];
  });
  const [first] = refused;
  const shown = first?.server ?? serving[0];
  const evidence = [
    shown && handshakeEvidence(model, shown, describeCertificate(servedBy(shown)[0] as Certificate)),
    stored && storedEvidence(model, stored),
    bundleEvidence(tls),
  ].filter(present);

  if (first) {
    const isUntrusted = first.refusal.type === 'unknown-authority';
    if (!stored && isUntrusted && refused.length < serving.length)
      return { ...first, type: 'per-replica', tls, refused: refused.length, evidence };
    if (stored ? !storedRefusal : isUntrusted && predatesRoots(tls, first.server))
      return { ...first, type: 'stale', tls, evidence, likely: !stored };
    // The Secret may hold a good one, and the cause would then be that it was never loaded.
    const likely =
      !stored && (!model.inventory.workloads.readable || inspection.secrets.some(({ read }) => isUnread(read)));
    return { ...first, type: 'refused', tls, evidence, likely };
  }
  if (stored && storedRefusal) {
    const isLatent = serving.length > 0;
    const likely = !isLatent && inspection.failedCalls.length === 0 && storedRefusal.type !== 'expired';
    return { type: 'refused', tls, chain: stored.chain, refusal: storedRefusal, evidence, isLatent, likely };
  }
  if (serving.length > 0) return undefined;
  const [root] = roots;
  if (root && !stored && roots.every(({ notAfter }) => notAfter < model.now))
    return { type: 'bundle-expired', tls, root, evidence: [] };
  return staleWithoutHandshake(tls, evidence);
}

export const checksOf = once((model, inspection: Inspection): TlsCheck[] => {
  const { backend, servers } = inspection;
  const candidate = storedFor(inspection);
  // If the pod served a certificate, ignore a Secret that we only guessed.
  const stored = candidate?.isSure || !servers.some((server) => servedBy(server).length > 0) ? candidate : undefined;
  // With no caBundle, a URL is verified against the API server's system roots, which we cannot see.
  const verifying = backend.registrations.filter(
    ({ skipsVerification, caBundle, type }) =>
      !skipsVerification && (caBundle || backend.service) && !(type === 'api' && !caBundle && apiAnswers(inspection)),
  );
  // A manifest that was never applied has had no chance to be injected.
  const applied = verifying.filter(
    ({ caBundle, object }) => caBundle || object.metadata.uid || inspection.endpoints.length > 0,
  );
  const readable = applied.filter(({ caBundle }) => caBundle !== MASKED_BUNDLE);
  return [...groupBy(readable, ({ caBundle }) => caBundle ?? '')].map(([caBundle, registrations]) => ({
    model,
    inspection,
    registrations,
    stored,
    roots: parseBase64Certificates(caBundle),
  }));
});

/** A backend's certificate, verified as the API server does. A backend has one failure at most. */
export const tlsFailureOf = once((model, inspection: Inspection) =>
  inspection.service?.state === 'absent' ? undefined : checksOf(model, inspection).map(failureOf).find(present),
);

export const tlsFailures = once((model): TlsFailure[] =>
  inspections(model).flatMap((inspection) => tlsFailureOf(model, inspection) ?? []),
);
