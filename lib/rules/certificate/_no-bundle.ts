import { bundleFix } from '@/lib/fixes/ca-bundles';
import { backendNode, nodeOf } from '@/lib/graph/nodes';
import { injectionOf } from '@/lib/model/certificates/injection';
import { bundleEvidence } from '@/lib/model/certificates/tls';
import { registrationsInWords } from '@/lib/model/webhooks/impact';
import { withImpact } from '../_backends';
import type { Description, Problem } from '../rule';
import type { Failing } from './_tls';
import { atBundle, injectionEvidence, withBundle } from './_tls';

// Shared by certificate/ca-bundle-empty and certificate/ca-bundle-invalid.

export function withoutBundle({ failure: { tls, chain } }: Failing<'no-bundle'>): Problem {
  const { model, inspection, registrations, stored } = tls;
  const injection = injectionOf(model, registrations[0]);
  // With no Certificate to inject from, the server lacks its Secret too, and that is one fault.
  if (stored || (injection && !injection.misdirected)) return atBundle(tls);
  // An operator that fills its own caBundle cannot while it is down, and does not where it runs no server.
  const dependsOn = [
    ...(inspection.operator?.workloads ?? []).map((workload) => nodeOf('reconciling', workload)),
    ...(chain ? [] : [backendNode(inspection.backend, 'listener')]),
  ];
  return { ...atBundle(tls), dependsOn };
}

export function describeBundle({ tls, chain }: Failing<'no-bundle'>['failure'], flaw: string): Description {
  const inspection = withBundle(tls);
  return withImpact(tls.model, inspection, {
    headline: `${tls.registrations[0].object.metadata.name}: caBundle ${flaw}`,
    summary: `The caBundle of ${registrationsInWords(inspection.backend)} ${flaw}, so the API server cannot verify its certificate.`,
    evidence: [bundleEvidence(tls), ...injectionEvidence(tls)],
    fix: bundleFix(tls, chain),
  });
}
