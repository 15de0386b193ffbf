import { because, readingOf } from '@/lib/logs/readings';
import { titleOf } from '@/lib/snapshot/objects';
import type { Some } from '@/lib/text/collections';
import { formatTime } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import { knownSignature } from '../complaints';
import type { Draft } from '../finding';
import type { Model } from '../scene';
import type { Exclusion, KindListing } from './resources';
import { scopeFix } from './scope-fix';
import type { ResourceState } from './states';

/** Kinds that record one run. That it failed is its owner's business, and stays on record for good. */
const RUNS_ONCE = /(Run|Backup|Restore|Snapshot|Workflow|Job|Request|Order|Challenge|Report|Task)$/;

export function describeGroup(
  model: Model,
  listing: KindListing,
  group: Some<ResourceState>,
  lastError: string | undefined,
): Pick<Draft, 'code' | 'summary' | 'fix' | 'severity' | 'likely'> {
  const { kubectl } = model;
  const { operator, crd, items } = listing;
  const [{ resource, state, detail, since, exclusion }] = group;
  const knownAdvice = lastError ? knownSignature(operator, lastError)?.advice : undefined;
  const many = group.length > 1;
  const who = many
    ? `${group.length.toLocaleString('en-US')} of ${count(items.length, `${resource.kind} resource`)}`
    : titleOf(resource);
  const [is, has] = many ? ['are', 'have'] : ['is', 'has'];
  const example = many ? `, such as ${resource.metadata.name}` : '';
  const look = [
    kubectl.on(resource, 'describe'),
    ...operator.workloads.slice(0, 1).map((workload) => kubectl.on(workload, 'logs', '--tail=200')),
  ];
  const restart = operator.workloads.slice(0, 1).map((workload) => kubectl.restart(workload));
  const lead = lastError ? ` Its log says: ${excerpt(lastError)}.` : '';
  const leadAdvice =
    knownAdvice ??
    readingOf(lastError)?.advice ??
    (lastError && 'Read its log from that line on. If it does not try again by itself, restart it.');

  switch (state) {
    case 'ignored':
      return {
        code: 'reconcile/out-of-scope',
        severity: 'warning',
        // Another instance, outside the namespaces that are read, may be the one that is meant.
        likely: model.view.snapshot.namespaces !== undefined,
        summary: `${operator.name} ${resource.status ? 'no longer picks up' : 'has never touched'} ${who}${example}: ${detail}.`,
        fix: scopeFix(model, operator, resource, exclusion as Exclusion),
      };
    case 'untouched':
      return {
        code: 'reconcile/untouched',
        severity: 'warning',
        likely: true,
        summary: `${who} ${has} never been touched by ${operator.name}${example}: no status, finalizer or event since ${formatTime(since)}.${lead}`,
        fix: {
          summary:
            leadAdvice ??
            `Check which namespaces it is set to watch. ${operator.scope.hint ?? ''} If the resource is in scope, its watch may have died silently, and a restart renews it.`.replace(
              '  ',
              ' ',
            ),
          commands: [...look, ...restart],
        },
      };
    case 'behind':
      return {
        code: 'reconcile/behind-generation',
        severity: 'warning',
        summary: `${who} ${has} a change that ${operator.name} has not taken up${example} (${detail}).${lead}`,
        fix: {
          summary:
            leadAdvice ??
            'Look in the log for this resource. If it is never mentioned, the watch or the work queue is stuck, and a restart frees it.',
          commands: [...look, ...restart],
        },
      };
    case 'deleting':
      return {
        code: 'reconcile/stuck-finalizer',
        severity: 'warning',
        summary: `${who} ${has} been deleting since ${formatTime(since)}${example}, ${detail}${because(lastError)}${lastError ? `: ${excerpt(lastError)}` : ''}.`,
        fix: {
          summary: `${knownAdvice || readingOf(lastError)?.advice || (lastError ? 'Remove the error that stops the clean-up.' : 'Find in the log why the clean-up does not finish.')} Without its finalizers the resource goes, and whatever they would have cleaned up (volumes, cloud resources, DNS records) is left behind, so removing them is the last resort.`,
          commands: [...look, kubectl.merge(resource, { metadata: { finalizers: null } })],
        },
      };
    case 'paused':
      return {
        code: 'reconcile/paused',
        severity: 'info',
        summary: `${who} ${is} paused on purpose${example} (${detail}).`,
        fix: {
          summary: 'Nothing, unless the pause was forgotten: changes are not applied while it lasts.',
          commands: [kubectl.on(resource, 'edit')],
          edits: resource,
        },
      };
    default:
      return {
        code: 'reconcile/resource-failing',
        severity: RUNS_ONCE.test(crd.spec.names.kind) ? 'info' : 'warning',
        summary: `${who} ${is} failing${example}${because(detail)}: ${excerpt(detail, 240)}.`,
        fix: {
          summary:
            knownAdvice ??
            readingOf(detail)?.advice ??
            'Remove what the resource reports. The operator itself may be working well.',
          commands: look,
        },
      };
  }
}
