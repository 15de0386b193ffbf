import { CSV_DELETION_COSTS, listInstalls } from '@/lib/fixes/olm';
import { titleOf } from '@/lib/snapshot/objects';
import { defineRule } from '../rule';
import { culpritProblem, culpritsOf, resolverEvidence } from './_resolution';

export default defineRule({
  code: 'olm/orphaned-csv',
  signal: 'olm',
  docs: {
    title: 'A leftover CSV blocks a Subscription',
    meaning: 'A CSV has outlived its Subscription. OLM must keep it, and a new Subscription cannot adopt it.',
    impact: 'The old version keeps running, and nothing in the namespace installs or upgrades.',
    decided:
      "The resolver's error sets an unreferenced CSV against a bundle, the CSV still exists, and no Subscription has it installed.",
    fix: 'Delete the CSV. Its CRDs and custom resources stay.',
  },
  on: (model) => culpritsOf(model, 'orphan'),
  check: (culprit) => culpritProblem(culprit),
  describe: ({ object, rival, contested, namespace, error }, { kubectl }) => ({
    headline: `${object.name}: leftover CSV blocks ${rival ? `Subscription ${rival.subscription.metadata.name}` : 'its namespace'}`,
    summary: `${titleOf(object)} is left over with no Subscription, and keeps ${rival ? titleOf(rival.subscription) : 'another version'} from installing: ${contested}.`,
    evidence: resolverEvidence(error),
    fix: {
      summary: `Delete the leftover CSV: a new Subscription cannot adopt it, and then installs afresh. ${CSV_DELETION_COSTS}`,
      commands: [listInstalls(kubectl, namespace)],
      destructive: [kubectl.on(object, 'delete')],
    },
  }),
});
