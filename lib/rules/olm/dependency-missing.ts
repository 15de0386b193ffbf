import { nodeOf } from '@/lib/graph/nodes';
import { unreadableCatalogsSeenBy } from '@/lib/model/olm/catalogs';
import { installsByNamespace } from '@/lib/model/olm/installs';
import { titleOf } from '@/lib/snapshot/objects';
import { defineRule } from '../rule';
import { culpritProblem, culpritsOf, resolverEvidence } from './_resolution';

export default defineRule({
  code: 'olm/dependency-missing',
  signal: 'olm',
  docs: {
    title: 'Nothing provides a dependency',
    meaning: 'A bundle requires an API or a package that no catalog in sight offers.',
    impact: 'It does not install, and blocks every other Subscription in its namespace.',
    decided: "The resolver's error has a dependency and no conflict.",
    fix: 'Add a catalog that has the dependency, or choose another version.',
  },
  on: (model) => culpritsOf(model, 'dependency'),
  check(culprit, model) {
    // An old resolver carries on without a catalog that is down, and so misses what that catalog offers.
    const installs = installsByNamespace(model).get(culprit.namespace) ?? [];
    const unreadable = installs.flatMap((install) => unreadableCatalogsSeenBy(model, install));
    return { ...culpritProblem(culprit), dependsOn: unreadable.map((catalog) => nodeOf('ready', catalog)) };
  },
  describe({ object, csv, needs, namespace, error }, { kubectl }) {
    const [, group, version, kind] =
      /^providing an API with group: (\S*), version: (\S+), kind: (\S+)$/.exec(needs ?? '') ?? [];
    const need = kind
      ? `an operator that provides ${kind} (${group}/${version})`
      : needs
        ? `an operator ${needs}`
        : 'another operator';
    return {
      headline:
        `${object.name}: no catalog has its dependency ${kind ?? /package: ([\w.-]+)/.exec(needs ?? '')?.[1] ?? ''}`.trim(),
      summary: `${titleOf(object)} cannot be resolved: ${csv} needs ${need}, and no catalog that the namespace sees has one.`,
      evidence: resolverEvidence(error),
      fix: {
        summary: 'Add a catalog that has the dependency, or choose a version that does without it.',
        commands: [kubectl.run(namespace, 'get', 'packagemanifests'), kubectl.on(object, 'edit')],
      },
    };
  },
});
