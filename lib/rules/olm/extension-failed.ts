import { because, hintFor } from '@/lib/errors/parse';
import { nodeOf } from '@/lib/graph/nodes';
import { fromCondition } from '@/lib/model/errors/observed';
import type { Model } from '@/lib/model/model';
import { Kinds } from '@/lib/snapshot/kinds';
import { titleOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { excerpt } from '@/lib/text/words';
import type { Problem } from '../rule';
import { defineRule } from '../rule';
import { catalogNodes, extensionEvidence, extensionProblem, extensionsWith } from './_extensions';

function controllersOf({ inventory }: Model): Workload[] {
  return inventory.workloads.all.filter(({ metadata }) => /^operator-controller\b/.test(metadata.name));
}

export default defineRule({
  code: 'olm/extension-failed',
  signal: 'olm',
  docs: {
    title: 'A ClusterExtension cannot be installed or updated',
    meaning: 'OLM v1 keeps retrying, or has stopped and needs a person.',
    impact: 'The operator is not installed, or stays at its old version.',
    decided: 'From the reason of Progressing, which is True at rest too, and from Installed.',
    fix: 'Fix the error in its condition.',
  },
  on: (model) => extensionsWith(model, 'other'),
  check(subject, model): Problem {
    const {
      extension,
      operator,
      conditions: [first],
    } = subject;
    if (!first) {
      const installer = {
        kind: Kinds.ServiceAccount.kind,
        namespace: extension.spec.namespace,
        name: extension.spec.serviceAccount.name,
      };
      const controllers = controllersOf(model).map((workload) => nodeOf('reconciling', workload));
      return { ...extensionProblem(subject), likely: true, dependsOn: [nodeOf('allowed', installer), ...controllers] };
    }
    const error = fromCondition(model, extension, first, { operator });
    return {
      ...extensionProblem(subject),
      errors: [error],
      dependsOn: [
        ...(/catalog/i.test(error.text) ? catalogNodes(model, subject) : []),
        ...(hintFor(error.text, 'olm') ? [] : operator.workloads.map((workload) => nodeOf('ready', workload))),
      ],
    };
  },
  describe(facts, model) {
    const {
      extension,
      conditions: [first],
    } = facts;
    const look = model.kubectl.on(extension, 'describe');
    if (!first)
      return {
        headline: `${extension.metadata.name}: ClusterExtension has no status`,
        summary: `${titleOf(extension)} has no status: OLM has not got to the end of one attempt to install it.`,
        evidence: [model.fact(extension, 'It has no conditions.')],
        fix: {
          summary: "Look for it in the log of OLM's operator-controller.",
          commands: [look, ...controllersOf(model).map((workload) => model.kubectl.on(workload, 'logs', '--tail=200'))],
        },
      };
    const message = first.message ?? facts.message;
    const fate = `cannot be ${extension.status.install.bundle.name ? 'updated' : 'installed'}`;
    return {
      headline: `${extension.metadata.name}: ClusterExtension ${fate}`,
      summary: `${titleOf(extension)} ${fate}${because(message, 'olm')}: ${excerpt(message, 260)}.`,
      evidence: extensionEvidence(model, facts),
      fix: {
        summary: hintFor(message, 'olm')?.advice ?? 'Fix the error in its condition. OLM then tries again.',
        commands: [look],
      },
    };
  },
});
