import { conditionOf, podStart, refOf, titleOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present } from '@/lib/text/collections';
import { formatTime } from '@/lib/text/time';
import { complaintsOf, logEvidence, persists } from '../complaints';
import type { Check } from '../finding';
import { asOutage } from '../webhooks/impact';
import { apiAnswers, inspections } from '../webhooks/inspection';

/** The other direction of trust: an aggregated API must accept the API server's front-proxy certificate. */
export const staleClientCa: Check = function* (model) {
  for (const inspection of inspections(model)) {
    const { backend, operator, apis, pods } = inspection;
    const [workload] = backend.workloads;
    const [api] = apis;
    if (!workload || !api || apiAnswers(inspection)) continue;
    const reply = foundValue(api.reply);
    const available = api.registration.apiService && conditionOf(api.registration.apiService, 'Available');
    const isRefusedByCheck = available?.status === 'False' && /bad status from \S+ 401\b/.test(available.message ?? '');
    const complaint =
      operator &&
      model
        .shared(complaintsOf, operator)
        .find((each) => each.workload === workload && each.meaning?.type === 'client-rejected');
    const isRefused = isRefusedByCheck || reply?.status === 401;
    // Any client with a bad certificate makes it log that line, so the API has to be failing too.
    const isFailing =
      available?.status === 'False'
        ? /bad status/.test(available.message ?? '')
        : !reply && inspection.failedCalls.length > 0;
    if (!isRefused && !(complaint && persists(complaint) && isFailing)) continue;
    const [pod] = pods;
    yield asOutage(model, inspection, {
      code: 'certificate/stale-client-ca',
      object: refOf(workload),
      likely: !complaint || !isRefused,
      summary: `${titleOf(workload)} still trusts the front-proxy CA from before the last certificate rotation, so it refuses the API server${isRefused ? ' with 401' : ''}.`,
      since: isRefusedByCheck ? available.lastTransitionTime : complaint?.signature.first,
      transient: true,
      evidence: [
        available?.status === 'False' && model.condition(api.registration.object, available),
        reply?.status === 401 && { source: `GET /apis/${api.registration.name}`, text: `401: ${reply.detail}` },
        complaint && logEvidence(model, complaint),
        pod &&
          model.fact(
            pod,
            `Running since ${formatTime(podStart(pod))}. It reads that CA from ConfigMap kube-system/extension-apiserver-authentication.`,
          ),
      ].filter(present),
      fix: {
        summary: `Restart ${titleOf(workload)} so that it loads the current CA.`,
        commands: [model.kubectl.restart(workload)],
      },
    });
  }
};
