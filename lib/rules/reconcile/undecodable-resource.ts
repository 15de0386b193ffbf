import { causeOfType } from '@/lib/errors/parse';
import { nodeOf } from '@/lib/graph/nodes';
import { resourcesOf } from '@/lib/model/resources/listings';
import { FEW_RESOURCES } from '@/lib/model/thresholds';
import { fieldProbe } from '@/lib/probes/field';
import { kindOfCrd } from '@/lib/snapshot/kinds';
import { titleOf } from '@/lib/snapshot/objects';
import { foundValue } from '@/lib/snapshot/snapshot';
import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';
import { causeOf, reporterOf } from '../subjects';

export default defineRule({
  code: 'reconcile/undecodable-resource',
  signal: 'reconcile',
  docs: {
    title: 'A resource has a field of a type that its operator cannot decode',
    meaning: 'The CRD lets through a value, such as a number in place of a string, that the operator does not accept.',
    impact: 'One such resource fails the whole list, so no resource of its kind is reconciled.',
    decided:
      "The decoder's error names the field and the type that it found. The first 500 resources of the kind are searched for it, on a live cluster only.",
    fix: 'Correct the field. If many resources have it, the operator and its CRDs may be of different versions.',
  },

  alsoOn: (model, { errors }) =>
    errors.flatMap((error) => {
      const cause = causeOfType(error.causes, 'decode');
      if (!cause || !error.operator) return [];
      const listings = resourcesOf(model, error.operator);
      const words = error.text.split(/\W+/).map((word) => word.replace(/(List|Spec|Status)$/, ''));
      const named = listings.filter(({ crd }) => words.includes(crd.spec.names.kind));
      return (named.length > 0 ? named : listings.slice(0, FEW_RESOURCES)).map((listing) => ({
        error,
        cause,
        listing,
      }));
    }),

  check({ error, cause: { field, found, wanted }, listing: { crd, items } }, model) {
    const orEntries = !/^(\[\]|map\[)/.test(wanted ?? '');
    const inputs = items.map(({ metadata }) => metadata.generation).join();
    const matches = foundValue(model.view.probe(fieldProbe({ kind: kindOfCrd(crd), field, found, orEntries, inputs })));
    const [first] = matches ?? [];
    if (!matches || !first) return undefined;
    const object = { kind: crd.spec.names.kind, namespace: first.namespace, name: first.name };
    // If every resource has it, the operator expects another version of the kind.
    const likely = matches.length > 1 && matches.length >= items.length;
    return { ...causeOf(error), at: nodeOf('valid', object), object, likely, matches, path: first.path };
  },

  describe({ error, cause: { found, wanted }, listing: { crd }, object, matches, path }, model) {
    const others = matches.slice(1).map(({ namespace, name }) => [namespace, name].filter(Boolean).join('/'));
    const command = (verb: string) => model.kubectl.run(object.namespace, verb, `${crd.metadata.name}/${object.name}`);
    return {
      headline: `${object.kind} ${object.name}: ${path} cannot be decoded`,
      summary: `${titleOf(object)} has a JSON ${found} at ${path}, which ${reporterOf(error)} cannot decode${wanted ? ` as ${wanted}` : ''}.${others.length > 0 ? ` So do ${listOf(others)}.` : ''}`,
      evidence: [error.evidence(), { source: titleOf(object), text: `${path} is of type ${found}.` }],
      fix: {
        summary: `Correct ${path}. If the resource is as it should be, the operator is of another version than its CRDs.`,
        commands: [command('edit')],
      },
    };
  },
});
