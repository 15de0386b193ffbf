import { because, hasReason, hintFor, parseError } from '@/lib/errors/parse';
import { retryPlan } from '@/lib/fixes/olm';
import type { ObservedError } from '@/lib/model/errors/observed';
import { failedPlans, storedVersionIn } from '@/lib/model/olm/plans';
import { titleOf } from '@/lib/snapshot/objects';
import { excerpt, listOf } from '@/lib/text/words';
import { defineRule } from '../rule';
import { isRetried, planProblem, wantedCsvs } from './_plans';

/** The resource that fails the new CRD's schema, if the message names one. */
function misfitIn({ text }: ObservedError) {
  const [, crd, kind, namespace, name] =
    /new CRD's schema for "([\w.-]+)": .*?(?:new schema for |Kind=)(\w+) "?(?:([\w-]*)\/)?([\w.-]+)/.exec(text) ?? [];
  const isUnlistable = hasReason(parseError(text, 'olm'), 'unlistable');
  return crd && kind && name && !isUnlistable
    ? { crd, ref: { kind, namespace: namespace || undefined, name } }
    : undefined;
}

export default defineRule({
  code: 'olm/plan-failed',
  signal: 'olm',
  docs: {
    title: 'An InstallPlan has failed',
    meaning: "OLM could not create one of a bundle's objects.",
    impact: 'The install or upgrade stops part-way, and is never retried.',
    decided:
      'Only a plan counts that a Subscription points at and still waits for. A plan that shows an error and is still Installing is being retried: it counts after the grace, beneath any fault of OLM itself.',
    fix: 'Fix the cause, then have OLM make a new plan.',
  },
  on: (model) => failedPlans(model).filter(({ error }) => !storedVersionIn(model, error)),
  check: (failed, model) => planProblem(model, failed, misfitIn(failed.error)?.ref ?? failed.object),
  describe(facts, model) {
    const {
      planRef,
      plan,
      installs: [install],
      error,
    } = facts;
    const { kubectl } = model;
    const misfit = misfitIn(error);
    // The API server's 404 does not say what was not found. The step at which the plan stopped does.
    const step = /could not find the requested resource/.test(error.text) && plan?.status.plan[0]?.resource;
    const unserved = step ? ` (${step.kind} in ${[step.group, step.version].filter(Boolean).join('/')})` : '';
    const advice = misfit
      ? `Make ${titleOf(misfit.ref)} fit the new schema, and any others like it.`
      : (hintFor(error.text, 'olm')?.advice ?? "Fix the error in the plan's status.");
    const { costs, destructive } = retryPlan(model, planRef, install);
    const commands = [
      kubectl.on(planRef, 'describe'),
      ...(misfit ? [kubectl.run(misfit.ref.namespace, 'edit', `${misfit.crd}/${misfit.ref.name}`)] : []),
    ];
    const fate = isRetried(facts) ? `is stuck in ${plan?.status.phase ?? 'its first phase'}` : 'has failed';
    return {
      headline: `${install.operator.name}: InstallPlan ${fate}${misfit ? ` on ${misfit.ref.kind} ${misfit.ref.name}` : ''}`,
      summary: `${titleOf(planRef)} for ${listOf(wantedCsvs(facts))} ${fate}${because(error.text, 'olm')}${unserved}: ${excerpt(error.text, 300)}.`,
      evidence: [error.evidence()],
      fix: isRetried(facts)
        ? { summary: `${advice} OLM still retries this plan.`, commands }
        : {
            summary: `${advice} Then have OLM make a new plan: it never retries one that has failed.${costs}`,
            commands,
            destructive,
          },
    };
  },
});
