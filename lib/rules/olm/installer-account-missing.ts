import { Kinds } from '@/lib/snapshot/kinds';
import { lastEdited, titleOf } from '@/lib/snapshot/objects';
import type { Problem } from '../rule';
import { defineRule } from '../rule';
import { extensionEvidence, extensionProblem, extensionsWith } from './_extensions';
import { groupProblem, groupTroubles } from './_groups';

export default defineRule({
  code: 'olm/installer-account-missing',
  signal: 'olm',
  docs: {
    title: "The installer's ServiceAccount is missing",
    meaning:
      'A ClusterExtension or an OperatorGroup names a ServiceAccount for OLM to install as, and it does not exist.',
    impact: 'Nothing is installed. OLM v1 may report this as an unreachable cluster.',
    decided:
      "The ServiceAccount is looked up. Newer versions of OLM v1 ignore the field, so a ClusterExtension's counts only where its condition blames access.",
    fix: 'Create it, with the permissions to manage everything in the bundle.',
  },
  on: (model) => [...groupTroubles(model, 'no-service-account'), ...extensionsWith(model, 'service-account')],
  check(subject): Problem {
    if ('group' in subject) return groupProblem(subject, lastEdited(subject.group));
    const { namespace, serviceAccount } = subject.extension.spec;
    return {
      ...extensionProblem(subject),
      object: { kind: Kinds.ServiceAccount.kind, namespace, name: serviceAccount.name },
    };
  },
  describe(facts, model) {
    const { namespace, name } = facts.object;
    const isOfGroup = 'group' in facts;
    return {
      headline: `ServiceAccount ${name}: not found, and OLM installs as it`,
      summary: `${isOfGroup ? `${titleOf(facts.group)} has OLM install` : `${titleOf(facts.extension)} installs`} as ServiceAccount ${namespace}/${name}, which does not exist.`,
      evidence: isOfGroup
        ? [model.fact(facts.group, `spec.serviceAccountName: ${name}`)]
        : extensionEvidence(model, facts),
      fix: {
        summary: `Create the ServiceAccount, and bind it to a role that may manage everything in the bundle${isOfGroup ? ', or take its name out of the OperatorGroup' : ''}.`,
        commands: [model.kubectl.run(namespace, 'create', 'serviceaccount', name)],
      },
    };
  },
});
