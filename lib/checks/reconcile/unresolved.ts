import { Kinds } from '@/lib/snapshot/kinds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { formatTime } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import { verifyChain } from '@/lib/x509/verify';
import { storedForResource } from '../certificates/holdings';
import { storedEvidence } from '../certificates/stored';
import { allComplaints, knownSignature, logEvidence, persists } from '../complaints';
import type { Check, Evidence } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { lookUp } from './dns';
import { implicated } from './persistent';

/** The certificates are the next suspect after DNS, so say when they are sound. */
function soundCertificates(model: Model, resource: CustomResource | undefined, host: string): Evidence[] {
  const stored = resource ? storedForResource(model, resource) : [];
  const roots = stored.flatMap(({ chain }) => chain).filter(({ isCa }) => isCa);
  const serving = stored.find(
    ({ chain }) => !verifyChain(chain, { host, roots: roots.length > 0 ? roots : undefined, now: model.now }).refusal,
  );
  const evidence = serving && storedEvidence(model, serving);
  return evidence ? [{ ...evidence, text: `The certificates check out for ${host}. ${evidence.text}` }] : [];
}

export const unresolvedNames: Check = function* (model) {
  for (const complaint of allComplaints(model)) {
    const { meaning, operator, workload, signature, killed } = complaint;
    if (meaning?.type !== 'unresolved' || !persists(complaint)) continue;
    const reason = lookUp(model, meaning.host);
    if (!reason || !('text' in reason)) continue;
    const [resource] = implicated(model, complaint);
    const certificates = soundCertificates(model, resource, meaning.host);
    const failure = killed
      ? 'dies'
      : `is alive but has failed${resource ? ` on ${titleOf(resource)}` : ''} ${count(signature.count, 'time')} since ${formatTime(signature.first)}`;
    const advice = knownSignature(operator, signature.message)?.advice;
    yield {
      code: 'reconcile/name-unresolved',
      object: refOf(resource ?? workload),
      operator,
      severity: 'warning',
      summary: `${operator.name} ${failure}: ${meaning.host} does not resolve because ${reason.text}${certificates.length > 0 ? '; its certificates check out' : ''}.`,
      since: signature.first,
      transient: !killed,
      evidence: [logEvidence(model, complaint), ...(reason.evidence ? [reason.evidence] : []), ...certificates],
      needs: [
        ...(reason.needs ?? []).filter((link) => link !== Link.replicas(workload)),
        ...(resource ? [] : [Link.sight('custom resources'), Link.sight(Kinds.Crd)]),
      ],
      breaks: [Link.host(meaning.host), ...(resource ? [Link.object(resource)] : [])],
      fix: {
        summary: advice ?? reason.advice,
        commands: [
          model.kubectl.run(
            resource?.metadata.namespace ?? operator.namespace,
            'get',
            'pods,services,persistentvolumeclaims',
          ),
          ...(advice ? [model.kubectl.on(workload, 'edit')] : []),
        ],
        edits: advice ? workload : undefined,
      },
    };
  }
};
