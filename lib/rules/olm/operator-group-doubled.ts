import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';
import { csvEvidence, groupProblem, groupTroubles } from './_groups';

export default defineRule({
  code: 'olm/operator-group-doubled',
  signal: 'olm',
  docs: {
    title: 'A namespace has several OperatorGroups',
    meaning: 'OLM cannot choose among them.',
    impact: 'Nothing installs there, and every CSV that is already there fails.',
    decided: 'The OperatorGroups are counted. The finding names the newest.',
    fix: 'Delete all but one.',
  },
  on: (model) => groupTroubles(model, 'doubled'),
  check: (trouble) => groupProblem(trouble, trouble.groups[1]?.metadata.creationTimestamp),
  describe({ namespace, groups, operators, csvs }, model) {
    const [oldest, ...extra] = groups;
    return {
      headline: `Namespace ${namespace}: ${groups.length} OperatorGroups, and OLM needs one`,
      summary: `Namespace ${namespace} has ${groups.length} OperatorGroups (${listOf(groups.map(({ metadata }) => metadata.name))}), and OLM needs exactly one to install or manage ${listOf(operators.map(({ name }) => name))}.`,
      evidence: [
        ...groups.map((group) =>
          model.fact(
            group,
            `Targets: ${listOf(group.spec.targetNamespaces) || (group.spec.selector ? 'by selector' : 'all namespaces')}.`,
          ),
        ),
        ...csvEvidence(model, csvs),
      ],
      fix: {
        summary: `Keep one. These commands keep ${oldest?.metadata.name}, the oldest: check first that its targets are the ones you want.`,
        commands: [model.kubectl.run(namespace, 'get', 'operatorgroups', '-o', 'yaml')],
        destructive: extra.map((group) => model.kubectl.on(group, 'delete')),
        edits: extra[0],
      },
    };
  },
});
