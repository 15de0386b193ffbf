import { supportedModes } from '@/lib/model/olm/groups';
import { Kinds } from '@/lib/snapshot/kinds';
import { earliest } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';
import { ALL_NAMESPACES_WARNING, csvEvidence, groupProblem, groupTroubles } from './_groups';

export default defineRule({
  code: 'olm/operator-group-missing',
  signal: 'olm',
  docs: {
    title: 'A namespace has no OperatorGroup',
    meaning: 'OLM installs only into a namespace with exactly one OperatorGroup.',
    impact: 'Nothing installs there, and the Subscription may show no error.',
    decided: 'There is none, and a Subscription has no CSV or a CSV says so.',
    fix: 'Create one.',
  },
  on: (model) => groupTroubles(model, 'missing'),
  check: (trouble) =>
    groupProblem(
      trouble,
      earliest([
        ...trouble.csvs.map(({ status }) => status.lastTransitionTime),
        ...trouble.waiting.map(({ subscription }) => subscription?.metadata.creationTimestamp),
      ]),
    ),
  describe({ namespace, operators, csvs }, model) {
    const onlyOwn = csvs.some((csv) => !supportedModes(csv).includes('AllNamespaces'));
    const manifest = {
      apiVersion: 'operators.coreos.com/v1',
      kind: Kinds.OperatorGroup.kind,
      metadata: { namespace, name: namespace },
      spec: onlyOwn ? { targetNamespaces: [namespace] } : {},
    };
    return {
      headline: `Namespace ${namespace}: no OperatorGroup`,
      summary: `Namespace ${namespace} has no OperatorGroup, so OLM does not install ${listOf(operators.map(({ name }) => name))} there.`,
      evidence: [
        {
          source: `OperatorGroups in ${namespace}`,
          text: 'There is none.',
          command: model.kubectl.run(namespace, 'get', 'operatorgroups'),
        },
        ...csvEvidence(model, csvs),
      ],
      fix: {
        summary: `Create an OperatorGroup. The command has the operator watch ${onlyOwn ? 'its own namespace.' : `all namespaces. ${ALL_NAMESPACES_WARNING} Set spec.targetNamespaces if it should not, or does not support that.`}`,
        commands: [model.kubectl.create(manifest)],
      },
    };
  },
});
