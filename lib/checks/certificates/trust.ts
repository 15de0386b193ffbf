import { Kinds } from '@/lib/snapshot/kinds';
import { podStart, refOf, titleOf } from '@/lib/snapshot/objects';
import { isUnread } from '@/lib/snapshot/snapshot';
import { groupBy, present } from '@/lib/text/collections';
import { formatTime, latest, toIso } from '@/lib/text/time';
import { type Certificate, parseBase64Certificates } from '@/lib/x509/certificate';
import type { Check, Evidence } from '../finding';
import { Link } from '../links';
import { asOutage, type BackendFault, registrationsInWords } from '../webhooks/impact';
import { apiAnswers, inspections, type Server } from '../webhooks/inspection';
import { handshakeEvidence } from '../webhooks/listeners';
import { atBundle, bundleEvidence, missingBundle } from './bundle';
import { badCertificate } from './refused';
import { predatesRoots, staleServed, staleUnseen } from './stale';
import { describeCertificate, servedBy, storedEvidence, storedFor } from './stored';
import { type TlsCheck, verify } from './trial';

/** No Secret holds it, and replicas differ. A caBundle that suits one would shut out another. */
function eachItsOwn(
  { model, inspection }: TlsCheck,
  server: Server,
  refused: number,
  evidence: Evidence[],
): BackendFault {
  const { backend, servers } = inspection;
  const owner = model.inventory.workloads.ownerOf(server.pod) ?? server.pod;
  return {
    code: 'certificate/untrusted',
    object: refOf(owner),
    summary: `The replicas of ${titleOf(owner)} serve certificates of different CAs, and the caBundle lacks that of ${server.pod.metadata.name}, so ${refused} in ${servers.length} calls to ${registrationsInWords(backend)} fail.`,
    since: latest(servers.map(({ pod }) => podStart(pod))),
    transient: true,
    evidence,
    needs: [Link.sight(Kinds.Secret, server.pod.metadata.namespace)],
    fix: {
      summary:
        'Restart the pod that is refused, in case it only has an old one. If each replica makes a CA of its own, have them share one certificate from a Secret, or run one replica.',
      commands: [model.kubectl.on(server.pod, 'delete')],
    },
  };
}

function tryBundle(tls: TlsCheck): { fault: BackendFault; failsCalls: boolean } | undefined {
  const { model, inspection, roots, stored } = tls;
  const serving = inspection.servers.filter((server) => servedBy(server).length > 0);
  if (roots.length === 0)
    return { fault: missingBundle(tls, serving[0] ? servedBy(serving[0]) : stored?.chain), failsCalls: true };

  const storedRefusal = stored && verify(tls, stored.chain);
  const refused = serving
    .map((server) => ({ server, refusal: verify(tls, servedBy(server)) }))
    .find(({ refusal }) => refusal);
  const server = refused?.server ?? serving[0];
  const evidence = [
    server && handshakeEvidence(model, server, describeCertificate(servedBy(server)[0] as Certificate)),
    stored && storedEvidence(model, stored),
    bundleEvidence(tls),
  ].filter(present);

  if (refused?.refusal) {
    const isStale = stored
      ? !storedRefusal
      : refused.refusal.type === 'unknown-authority' && predatesRoots(tls, refused.server);
    const accepted = serving.filter((each) => !verify(tls, servedBy(each)));
    if (!stored && accepted.length > 0 && refused.refusal.type === 'unknown-authority')
      return { fault: eachItsOwn(tls, refused.server, serving.length - accepted.length, evidence), failsCalls: true };
    const fault = isStale
      ? staleServed(tls, refused.server, refused.refusal, evidence)
      : badCertificate(tls, servedBy(refused.server), refused.refusal, evidence, refused.server);
    // The Secret may hold a good one, and the cause would then be that it was never loaded.
    const mayBeStale =
      !stored && (!model.inventory.workloads.readable || inspection.secrets.some(({ read }) => isUnread(read)));
    return { fault: { ...fault, likely: fault.likely || mayBeStale }, failsCalls: true };
  }
  if (stored && storedRefusal) {
    const fault = badCertificate(tls, stored.chain, storedRefusal, evidence);
    if (serving.length === 0)
      return {
        fault: { ...fault, likely: inspection.failedCalls.length === 0 && storedRefusal.type !== 'expired' },
        failsCalls: true,
      };
    return {
      fault: {
        ...fault,
        severity: 'warning',
        impact:
          'Calls still pass, because the pods serve an earlier certificate. They fail from the next reload or restart.',
      },
      failsCalls: false,
    };
  }
  const [root] = roots;
  if (root && serving.length === 0 && !stored && roots.every(({ notAfter }) => notAfter < model.now)) {
    const summary = `Every CA in the caBundle of ${registrationsInWords(inspection.backend)} has expired, ${root.subject} at ${formatTime(root.notAfter)}.`;
    return {
      fault: {
        ...atBundle(tls, undefined),
        code: 'certificate/expired',
        summary,
        since: toIso(root.notAfter),
        transient: false,
      },
      failsCalls: true,
    };
  }
  const fault = serving.length === 0 && staleUnseen(tls, evidence);
  return fault ? { fault, failsCalls: true } : undefined;
}

/** Judges each backend's certificate as the API server does. */
export const trust: Check = function* (model) {
  for (const inspection of inspections(model)) {
    const { backend, service, servers, operator } = inspection;
    if (service?.state === 'absent') continue;
    const candidate = storedFor(inspection);
    // A guess at which Secret is the server's is not held against a server that shows a certificate of its own.
    const stored = candidate?.isSure || !servers.some((server) => servedBy(server).length > 0) ? candidate : undefined;
    // With no caBundle a URL is judged by the API server's system roots, which we cannot see.
    const verifying = backend.registrations.filter(
      ({ skipsVerification, caBundle, type }) =>
        !skipsVerification && (caBundle || backend.service) && !(type === 'api' && !caBundle && apiAnswers(inspection)),
    );
    // A manifest that was never applied has had no chance to be injected.
    const applied = verifying.filter(
      ({ caBundle, object }) => caBundle || object.metadata.uid || inspection.endpoints.length > 0,
    );
    const tlsChecks = [...groupBy(applied, ({ caBundle }) => caBundle ?? '')].map(([caBundle, registrations]) => ({
      model,
      inspection,
      registrations,
      stored,
      roots: parseBase64Certificates(caBundle),
    }));
    for (const tls of tlsChecks) {
      const verdict = tryBundle(tls);
      if (!verdict) continue;
      const { fault, failsCalls } = verdict;
      const affected =
        tlsChecks.length > 1 && fault.variant
          ? { ...inspection, backend: { ...backend, registrations: tls.registrations } }
          : inspection;
      yield failsCalls ? asOutage(model, affected, fault) : { ...fault, operator, severity: 'warning' };
      break;
    }
  }
};
