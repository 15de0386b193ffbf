import { lastEdited, podStart, refOf, statusesOf, titleOf } from '@/lib/snapshot/objects';
import { foundValue, isUnread } from '@/lib/snapshot/snapshot';
import { earliest, formatTime, MINUTE, toMs } from '@/lib/text/time';
import { type Certificate, parseBase64Certificates } from '@/lib/x509/certificate';
import type { Refusal } from '@/lib/x509/verify';
import { complaintsOf, logEvidence, persists } from '../complaints';
import type { Evidence } from '../finding';
import type { Model } from '../scene';
import type { BackendFault } from '../webhooks/impact';
import { apiAnswers, type Inspection, type Server } from '../webhooks/inspection';
import { servedBy, storedFor } from './stored';
import { refusalInWords, type TlsCheck } from './trial';

const OUTDATED = /x509: certificate (signed by unknown authority|has expired|is valid for)/;

function runningSince({ pod }: Server): number {
  return toMs(earliest(statusesOf(pod).map(({ state }) => state.running?.startedAt)) ?? podStart(pod));
}

/** Whether it was already running when every CA in the caBundle was made. */
export function predatesRoots({ roots }: TlsCheck, server: Server): boolean {
  return roots.every(({ notBefore }) => notBefore > runningSince(server));
}

/** A server that makes its own certificate does so within minutes of its start. */
const OWN_ISSUE_MS = 10 * MINUTE;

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

function staleFault(
  { model, stored, registrations }: TlsCheck,
  server: Server,
  flaw: string,
  evidence: Evidence[],
): BackendFault {
  const owner = model.inventory.workloads.ownerOf(server.pod) ?? server.pod;
  const contrast = stored ? `; the one in ${titleOf(stored.secret)} is good` : '';
  return {
    code: 'certificate/stale',
    object: refOf(owner),
    likely: !stored,
    summary: `${titleOf(owner)} still serves a certificate from before the last rotation, which ${flaw}${contrast}.`,
    // The kubelet takes a minute or two to refresh a mounted Secret.
    since: lastEdited(stored?.secret ?? registrations[0].object),
    transient: true,
    evidence: [...evidence, model.fact(server.pod, `Running since ${formatTime(runningSince(server))}.`)],
    fix: {
      summary: `Restart ${titleOf(owner)} so that it loads the current certificate.`,
      commands: [model.kubectl.restart(owner)],
    },
  };
}

export function staleServed(tls: TlsCheck, server: Server, refusal: Refusal, evidence: Evidence[]): BackendFault {
  const flaw = refusalInWords(refusal, servedBy(server)[0] as Certificate, tls.inspection.backend.host);
  return staleFault(tls, server, flaw, evidence);
}

/** With no handshake, as in a dump: the API server refuses a pod that is older than the material which would pass. */
export function staleUnseen(tls: TlsCheck, evidence: Evidence[]): BackendFault | undefined {
  const { model, inspection, stored } = tls;
  const { operator, backend, apis, servers, failedCalls } = inspection;
  const rotated = stored && Math.max(stored.leaf.notBefore, toMs(lastEdited(stored.secret)) || 0);
  const server = servers.find((each) => (rotated ? rotated > runningSince(each) : predatesRoots(tls, each)));
  if (!server || apiAnswers(inspection)) return undefined;

  const replies = apis.flatMap(({ registration, reply }) => {
    const text = foundValue(reply)?.detail ?? '';
    return OUTDATED.test(text) ? [{ source: `GET /apis/${registration.name}`, text }] : [];
  });
  const logged = (operator ? model.shared(complaintsOf, operator) : []).filter(
    (each) =>
      each.meaning?.type === 'certificate-refused' && persists(each) && backend.workloads.includes(each.workload),
  );
  // Any client can refuse a certificate, so the server's own log counts only when callers fail too.
  const seen = [...replies, ...(failedCalls.length > 0 ? logged : []).map((each) => logEvidence(model, each))];
  if (seen.length === 0 && !failedCalls.some(({ cause }) => OUTDATED.test(cause))) return undefined;
  return { ...staleFault(tls, server, 'the API server refuses', [...seen, ...evidence]), likely: true };
}
