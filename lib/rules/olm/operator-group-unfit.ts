import { supportedModes } from '@/lib/model/olm/groups';
import { titleOf } from '@/lib/snapshot/objects';
import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';
import { ALL_NAMESPACES_WARNING, csvEvidence, groupProblem, groupTroubles } from './_groups';

export default defineRule({
  code: 'olm/operator-group-unfit',
  signal: 'olm',
  docs: {
    title: 'The OperatorGroup does not fit the operator',
    meaning: "The group's target namespaces ask for an install mode that the CSV does not support.",
    impact: 'The CSV fails, and its Deployment is not created or updated.',
    decided: 'The CSV blames its group, and its installModes still lack what the targets ask for.',
    fix: 'Change the targets, or install the operator in a namespace of its own.',
  },
  on: (model) => groupTroubles(model, 'unfit'),
  check: (trouble) => groupProblem(trouble, trouble.misfit.status.lastTransitionTime),
  describe({ namespace, group, misfit, lacking, csvs }, model) {
    const { name } = misfit.metadata;
    const modes = supportedModes(misfit);
    const retarget = (targetNamespaces: string[] | null) =>
      model.kubectl.merge(group, { spec: { targetNamespaces, selector: null } });
    const [targets, command] = modes.includes('AllNamespaces')
      ? [`all namespaces. ${ALL_NAMESPACES_WARNING}`, retarget(null)]
      : modes.includes('OwnNamespace')
        ? ['its own namespace.', retarget([namespace])]
        : ['namespaces that the operator supports.', model.kubectl.on(group, 'edit')];
    return {
      headline: lacking
        ? `${name}: does not support install mode ${listOf(lacking)}`
        : `OperatorGroup ${group.metadata.name}: selects no namespace`,
      summary: lacking
        ? `${titleOf(group)} asks for install mode ${listOf(lacking)}, which ${name} does not support: it offers ${listOf(modes) || 'none'}.`
        : `The selector of ${titleOf(group)} matches no namespace, so ${name} has nothing to watch.`,
      evidence: csvEvidence(model, csvs),
      fix: {
        summary: `Make the OperatorGroup target ${targets} That changes what every operator in ${namespace} watches; to avoid it, install this one in a namespace of its own.`,
        commands: [command],
        edits: group,
      },
    };
  },
});
