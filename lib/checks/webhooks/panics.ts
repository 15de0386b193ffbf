import { HANDLER_PANIC } from '@/lib/logs/meanings';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { toMs } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import { complaintsOf, logEvidence, persists } from '../complaints';
import { type BackendCheck, callersInWords } from './impact';

/** Go's HTTP server survives a handler's panic and drops that one connection, so the pod and every probe stay green. */
export const handlerPanics: BackendCheck = (scene, { backend, operator, witnesses }) => {
  const complaint = (operator ? scene.shared(complaintsOf, operator) : []).find(
    (each) => backend.workloads.includes(each.workload) && HANDLER_PANIC.test(each.signature.message) && persists(each),
  );
  if (!complaint) return undefined;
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
