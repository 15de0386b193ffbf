import { HANDLER_PANIC } from '@/lib/logs/meanings';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { toMs } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import { type Complaint, complaintsOf, logEvidence, persists } from '../complaints';
import type { Scene } from '../scene';
import { type BackendCheck, callersInWords } from './impact';
import type { Inspection } from './inspection';

function panicsOf(scene: Scene, { backend, operator }: Inspection): Complaint[] {
  return (operator ? scene.shared(complaintsOf, operator) : []).filter(
    ({ workload, signature }) => backend.workloads.includes(workload) && HANDLER_PANIC.test(signature.message),
  );
}

/** A handler that takes every path can panic on a request with no body. Our probe then arrived, and the panics may all be ours. */
export function panicsOnOurProbe(scene: Scene, inspection: Inspection): boolean {
  const reply = inspection.path && foundValue(inspection.path);
  return (
    reply?.reached === false && /\bEOF\b|stream error/.test(reply.detail) && panicsOf(scene, inspection).length > 0
  );
}

/** Go's HTTP server survives a handler's panic and drops that one connection, so the pod and every probe stay green. */
export const handlerPanics: BackendCheck = (scene, inspection) => {
  const { backend, witnesses } = inspection;
  const complaint = panicsOf(scene, inspection).find(persists);
  if (!complaint || (witnesses.length === 0 && panicsOnOurProbe(scene, inspection))) return undefined;
  const { workload, pod, container, signature } = complaint;
  if (toMs(signature.last) - toMs(signature.first) < scene.settings.graceMs) return undefined;
  return {
    code: 'webhook/calls-failing',
    object: refOf(workload),
    severity: witnesses.length > 0 ? undefined : 'warning',
    // The log does not say which of its servers took the request.
    likely: witnesses.length === 0,
    summary: `${titleOf(workload)}, which serves ${callersInWords(backend)}, has panicked on ${count(signature.count, 'request')}, and each of those fails with EOF: ${excerpt(signature.message.replace(HANDLER_PANIC, ''))}.`,
    since: signature.first,
    evidence: [logEvidence(scene, complaint)],
    fix: {
      summary:
        'This is a bug that some objects bring out. Move to a release that fixes it. Until then, the stack trace shows which field to fill in or leave out.',
      commands: [scene.kubectl.logs(pod, container)],
    },
  };
};
