import { addDnsName, ownSecret } from '@/lib/fixes/certificates';
import { nodeOf } from '@/lib/graph/nodes';
import { managersOf } from '@/lib/model/certificates/stored';
import { namespaceOf, refOf } from '@/lib/snapshot/objects';
import { defineRule } from '../rule';
import { describeRefusedChain, REFUSED, refusedAs, refusedChain } from './_tls';

export default defineRule({
  code: 'certificate/name-mismatch',
  signal: 'certificates',
  docs: {
    title: 'The certificate is for another name',
    meaning:
      'The API server verifies exactly <service>.<namespace>.svc against the DNS SANs. The Common Name does not count, nor does a name that ends in .cluster.local.',
    impact: REFUSED,
    decided: "By Go's rules for host names, which are stricter than those of OpenSSL and Node.",
    fix: 'Issue the certificate again with that DNS SAN, and restart a server that does not reload it. Under cert-manager, add the name to the dnsNames of the Certificate.',
  },
  on: (model) => refusedAs(model, 'wrong-name'),

  check(subject, model) {
    const { stored, inspection } = subject.failure.tls;
    const managers = stored ? managersOf(model, namespaceOf(stored.secret), stored.secret.metadata.name) : [];
    const right = managers.find(({ spec }) => spec.dnsNames.includes(inspection.backend.host));
    const isShared = managers.length > 1;
    const manager = isShared ? (right ?? managers[0]) : right ? undefined : managers[0];
    return {
      ...refusedChain(subject),
      ...(manager && !isShared && { object: refOf(manager) }),
      dependsOn: stored && (isShared || !manager) ? [nodeOf('valid', stored.secret)] : [],
      manager,
      isShared,
    };
  },

  describe({ failure, manager, isShared }, model) {
    const { host, workloads } = failure.tls.inspection.backend;
    const description = describeRefusedChain(failure, `a certificate with the DNS SAN ${host}`);
    if (!manager) return description;
    if (isShared) return { ...description, fix: ownSecret(model, manager) };
    const names = model.fact(manager, `dnsNames: ${manager.spec.dnsNames.join(', ') || 'none'}`);
    const fix = addDnsName(model, manager, host, workloads);
    return { ...description, evidence: [...description.evidence, names], fix };
  },
});
