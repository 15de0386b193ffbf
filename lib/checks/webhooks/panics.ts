import { HANDLER_PANIC } from '@/lib/logs/meanings';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { toMs } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import { type Complaint, complaintsOf, logEvidence, persists } from '../complaints';
import type { Model } from '../scene';
import { type BackendCheck, registrationsInWords } from './impact';
import type { Inspection } from './inspection';

function panicsOf(model: Model, { backend, operator }: Inspection): Complaint[] {
  return (operator ? model.shared(complaintsOf, operator) : []).filter(
    ({ workload, signature }) => backend.workloads.includes(workload) && HANDLER_PANIC.test(signature.message),
  );
}

/** A handler that takes every path can panic on a request with no body. Our probe then arrived, and the panics may all be ours. */
export function panicsOnOurProbe(model: Model, inspection: Inspection): boolean {
  const reply = inspection.path && foundValue(inspection.path);
  return (
    reply?.reached === false && /\bEOF\b|stream error/.test(reply.detail) && panicsOf(model, inspection).length > 0
  );
}

/** Go's HTTP server survives a handler's panic and drops that one connection, so the pod and every probe stay green. */
export const handlerPanics: BackendCheck = (model, inspection) => {
  const { backend, failedCalls } = inspection;
  const complaint = panicsOf(model, inspection).find(persists);
  if (!complaint || (failedCalls.length === 0 && panicsOnOurProbe(model, inspection))) return undefined;
  const { workload, pod, container, signature } = complaint;
  if (toMs(signature.last) - toMs(signature.first) < model.settings.graceMs) return undefined;
  return {
    code: 'webhook/calls-failing',
    object: refOf(workload),
    severity: failedCalls.length > 0 ? undefined : 'warning',
    // The log does not say which of its servers took the request.
    likely: failedCalls.length === 0,
    summary: `${titleOf(workload)}, which serves ${registrationsInWords(backend)}, has panicked on ${count(signature.count, 'request')}, and each of those fails with EOF: ${excerpt(signature.message.replace(HANDLER_PANIC, ''))}.`,
    since: signature.first,
    evidence: [logEvidence(model, complaint)],
    fix: {
      summary:
        'This is a bug that some objects bring out. Move to a release that fixes it. Until then, the stack trace shows which field to fill in or leave out.',
      commands: [model.kubectl.logs(pod, container)],
    },
  };
};
