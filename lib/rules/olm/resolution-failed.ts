import { because, hintFor } from '@/lib/errors/parse';
import { listInstalls } from '@/lib/fixes/olm';
import { nodeOf } from '@/lib/graph/nodes';
import { catalogOf } from '@/lib/model/olm/installs';
import { Kinds } from '@/lib/snapshot/kinds';
import { titleOf } from '@/lib/snapshot/objects';
import { excerpt } from '@/lib/text/words';
import { defineRule } from '../rule';
import { culpritProblem, culpritsOf } from './_resolution';

export default defineRule({
  code: 'olm/resolution-failed',
  signal: 'olm',
  docs: {
    title: 'OLM cannot resolve a namespace',
    meaning:
      'The resolver fails with an error that names no culprit that opvitals knows, such as a broken upgrade graph.',
    impact: 'Nothing in the namespace installs or upgrades.',
    decided:
      "From a Subscription's condition, else the Namespace's events, else the catalog operator's log. Unknown clauses are shown as they are.",
    fix: 'Read the message in full.',
  },
  on: (model) => culpritsOf(model, 'unexplained'),
  check: (culprit, { view }) => ({
    ...culpritProblem(culprit),
    // A catalog or an OperatorGroup that could not be read may be the cause.
    likely: culprit.isGuess || view.list(Kinds.OperatorGroup, culprit.namespace).unread?.state === 'forbidden',
    dependsOn: [nodeOf('exists', catalogOf(culprit.install.subscription))],
  }),
  describe: ({ object, text, namespace, error }, { kubectl }) => ({
    headline: `${object.name}: ResolutionFailed in ${namespace}`,
    summary: `OLM cannot resolve ${titleOf(object)}${because(text, 'olm')}: ${excerpt(text, 300) || 'its constraints cannot all be met'}.`,
    evidence: [error.evidence],
    fix: {
      summary:
        hintFor(text, 'olm')?.advice ??
        "Read the resolver's message in full. Any one Subscription or CSV of the namespace can be its cause.",
      commands: [listInstalls(kubectl, namespace)],
    },
  }),
});
