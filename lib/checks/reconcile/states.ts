import { hasStatusSubresource } from '@/lib/discovery/rights';
import { keyOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { groupBy, type Some, sortBy } from '@/lib/text/collections';
import { earliest, formatTime } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import { type Health, healthOf } from './health';
import { type Exclusion, exclusionOf, type KindListing, resourcesOf } from './resources';
import { scopeFix } from './scope-fix';

export interface Judged extends Omit<Health, 'state'> {
  resource: CustomResource;
  state: Exclude<Health['state'], 'blank'> | 'untouched' | 'ignored';
  exclusion?: Exclusion;
}

/** Kinds that record one run. That it failed is its owner's business, and stays on record for good. */
const RUNS_ONCE = /(Run|Backup|Restore|Snapshot|Workflow|Job|Request|Order|Challenge|Report|Task)$/;
/** With no sibling to compare with, more blank resources than this are a kind that has no use for status. */
const FEW = 3;

function expectsStatus(scene: Scene, { crd, items, operator }: KindListing): boolean {
  const statusless = operator.products.flatMap((product) => product.statusless ?? []);
  if (statusless.includes('*') || statusless.includes(crd.spec.names.kind)) return false;
  if (items.some(({ status }) => status)) return true;
  const writesOtherKinds = scene
    .shared(resourcesOf, operator)
    .some((listing) => listing.items.some(({ status }) => status));
  return hasStatusSubresource(crd) && items.length <= FEW && !writesOtherKinds;
}

export function judgeResources(scene: Scene, listing: KindListing): Judged[] {
  const { items, operator, owners } = listing;
  const shouldHaveStatus = expectsStatus(scene, listing);
  return items.map((resource): Judged => {
    const health = healthOf(resource, operator.products);
    const { uid, finalizers, managedFields } = resource.metadata;
    // A manifest that was never applied has no status for a good reason.
    const isUntouched =
      health.state === 'blank' &&
      uid !== undefined &&
      finalizers.length === 0 &&
      !managedFields.some(({ subresource }) => subresource);
    const isWaiting = isUntouched || health.state === 'behind';
    const exclusions = isWaiting ? owners.map((owner) => exclusionOf(scene, owner, resource)) : [undefined];
    const exclusion = exclusions.every(Boolean) ? exclusions[owners.indexOf(operator)] : undefined;
    if (exclusion) return { ...health, resource, state: 'ignored', detail: exclusion.text, exclusion };
    if (health.state !== 'blank') return { ...health, resource, state: health.state };
    return {
      ...health,
      resource,
      state: isUntouched && shouldHaveStatus && scene.view.eventsAbout(resource).length === 0 ? 'untouched' : 'ok',
    };
  });
}

function describeGroup(
  scene: Scene,
  listing: KindListing,
  group: Some<Judged>,
): Pick<Draft, 'code' | 'summary' | 'fix' | 'severity' | 'likely'> {
  const { kubectl } = scene;
  const { operator, crd, items } = listing;
  const [{ resource, state, detail, since, exclusion }] = group;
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

  switch (state) {
    case 'ignored':
      return {
        code: 'reconcile/out-of-scope',
        severity: 'warning',
        // Another instance, outside the namespaces that are read, may be the one that is meant.
        likely: scene.view.snapshot.namespaces !== undefined,
        summary: `${operator.name} ${resource.status ? 'no longer picks up' : 'has never touched'} ${who}${example}: ${detail}.`,
        fix: scopeFix(scene, operator, resource, exclusion as Exclusion),
      };
    case 'untouched':
      return {
        code: 'reconcile/untouched',
        severity: 'warning',
        likely: true,
        summary: `${who} ${has} never been touched by ${operator.name}${example}: no status, finalizer or event since ${formatTime(since)}.`,
        fix: {
          summary:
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
        summary: `${who} ${has} a change that ${operator.name} has not taken up${example} (${detail}).`,
        fix: {
          summary:
            'Look in the log for this resource. If it is never mentioned, the watch or the work queue is stuck, and a restart frees it.',
          commands: [...look, ...restart],
        },
      };
    case 'deleting':
      return {
        code: 'reconcile/stuck-finalizer',
        severity: 'warning',
        summary: `${who} ${has} been deleting since ${formatTime(since)}${example}, ${detail}.`,
        fix: {
          summary:
            'Find in the log why the clean-up does not finish. Removing the finalizers is the last resort: the resource goes, and whatever they would have cleaned up (volumes, cloud resources, DNS records) is left behind.',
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
        summary: `${who} ${is} failing${example}: ${excerpt(detail, 240)}.`,
        fix: { summary: 'Remove what the resource reports. The operator itself may be working well.', commands: look },
      };
  }
}

/** Custom resources in trouble: one finding for each kind and kind of trouble, however many there are. */
export const resourceStates: Check = function* (scene) {
  const blamed = new Set(scene.drafts.map(({ object }) => keyOf(object)));
  for (const operator of scene.inventory.operators) {
    const listings = scene.shared(resourcesOf, operator);
    const ownKinds = listings.map(({ crd }) => crd.spec.names.kind);
    const controllers = operator.workloads.slice(0, 1).map(Link.working);
    for (const listing of listings) {
      const troubled = scene.shared(judgeResources, listing).filter(({ resource, state }) => {
        // What the operator made for another of its resources is spoken for by that one.
        const isPart =
          state !== 'deleting' && resource.metadata.ownerReferences.some(({ kind }) => ownKinds.includes(kind));
        return state !== 'ok' && !isPart && !blamed.has(keyOf(resource));
      });
      const causesOf = ({ resource, state, detail }: Judged) =>
        [Link.object(resource), ...needsOf(scene, detail)].filter((link) => state !== 'paused' && scene.isBroken(link));
      // Those with a known cause stand apart from those without, so that one fault never swallows another.
      const variantOf = (judged: Judged) =>
        [
          judged.state,
          judged.exclusion?.reason,
          causesOf(judged).map((link) => (link.startsWith('object') ? 'logged' : link))[0],
        ]
          .filter(Boolean)
          .join(' ');
      for (const [variant, all] of groupBy(troubled, variantOf)) {
        const settled = all.filter(({ since }) => !since || scene.hasSettled(since));
        const group = (settled.length > 0 ? sortBy(settled, ({ since }) => since ?? '') : all) as Some<Judged>;
        const [{ resource, state }] = group;
        const isOperatorsFault = ['untouched', 'behind', 'deleting'].includes(state);
        yield {
          ...describeGroup(scene, listing, group),
          object: refOf(group.length > 1 ? listing.crd : resource),
          variant:
            [group.length > 1 && listing.owners.length > 1 && operator.id, ...variant.split(' ').slice(1)]
              .filter(Boolean)
              .join(':') || undefined,
          operator,
          since: earliest(group.map(({ since }) => since)),
          transient: state !== 'paused',
          evidence: group
            .slice(0, 5)
            .map((judged) =>
              scene.fact(
                judged.resource,
                judged.state === 'ignored'
                  ? `${judged.resource.status ? 'Behind its spec' : 'No status'}; ${judged.detail}.`
                  : judged.detail,
              ),
            ),
          needs: [...group.slice(0, 20).flatMap(causesOf), ...(isOperatorsFault ? controllers : [])],
          breaks:
            state === 'deleting' ? group.map((judged) => Link.deletion(judged.resource.metadata.namespace ?? '')) : [],
        };
      }
    }
  }
};
