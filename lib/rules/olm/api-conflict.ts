import { CSV_DELETION_COSTS, listInstalls } from '@/lib/fixes/olm';
import { titleOf } from '@/lib/snapshot/objects';
import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';
import { culpritProblem, culpritsOf, resolverEvidence } from './_resolution';

export default defineRule({
  code: 'olm/api-conflict',
  signal: 'olm',
  docs: {
    title: 'Two operators exclude each other',
    meaning:
      'Two Subscriptions in one namespace lead to bundles that provide the same API, or come from the same package.',
    impact: 'The newcomer does not install, and nothing in the namespace upgrades.',
    decided:
      "From the resolver's error, while both are still there. The one that is not installed is named as the culprit.",
    fix: 'Keep one of the two.',
  },
  on: (model) => culpritsOf(model, 'conflict'),
  check: (culprit) => culpritProblem(culprit),
  describe({ install: { subscription, operator }, others, csvs, contested, namespace, error }, { kubectl }) {
    const rivals = listOf(others.map((other) => other.subscription.metadata.name));
    // Deleting the Subscription of an installed operator would leave its CSV an orphan.
    const isInstalled = Boolean(subscription.status.installedCSV ?? operator.csvs?.length);
    return {
      headline: `${subscription.metadata.name}: conflicts with ${rivals || 'its own dependency'}`,
      summary: `${titleOf(subscription)} cannot be installed beside ${rivals ? `Subscription ${rivals}` : 'what it depends on'}: of ${listOf(csvs)} only one may be in a namespace, since ${contested}.`,
      evidence: resolverEvidence(error),
      fix: {
        summary: `Keep one of the two. ${isInstalled ? `Move one to a channel without the conflict, or delete its Subscription together with its CSV. ${CSV_DELETION_COSTS}` : 'Delete this Subscription, which has installed nothing, or uninstall the other operator and its CSV.'}`,
        commands: [listInstalls(kubectl, namespace)],
        destructive: isInstalled ? [] : [kubectl.on(subscription, 'delete')],
        edits: subscription,
      },
    };
  },
});
