import type { Operator } from '@/lib/discovery/inventory';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, namespaceOf, type Ref, refOf, titleOf } from '@/lib/snapshot/objects';
import { present } from '@/lib/text/collections';
import { once } from '../model';
import { isUnreadable, missingCatalogs, unreadableCatalogsSeenBy } from './catalogs';
import { groupTroubleIn } from './groups';
import { catalogOf, type Install, isWaiting } from './installs';
import { failedPlans, unapprovedPlans } from './plans';
import { resolutionOf, staleErrorIn } from './resolution';
import { unpackFailureOf } from './unpacking';

/** Something that stands in a Subscription's way. */
export interface Obstacle {
  object: Ref;
  /** Fits after "because". */
  why: string;
  /** It lies in this Subscription or its own CSV, which then needs no second finding. */
  isOwn: boolean;
  /** The resolver blames the object, which may itself be working. */
  isCulprit?: boolean;
}

/** One bad Subscription, or one catalog that is down, stops every Subscription of a namespace. */
export const obstaclesOf = once((model, install: Install): Obstacle[] => {
  const { subscription, operator } = install;
  const namespace = namespaceOf(subscription);
  const own = [subscription, ...(operator.csvs ?? [])].map(keyOf);
  const obstacle = (object: Ref, why = `it is held up by ${titleOf(object)}`, culprit?: Operator): Obstacle => ({
    object,
    why,
    isOwn: own.includes(keyOf(object)) || (object.kind === Kinds.Csv.kind && culprit === operator),
  });
  const unreadable = (catalog: Ref) => obstacle(catalog, `OLM cannot read ${titleOf(catalog)}`);

  const catalog = catalogOf(subscription);
  const sharing = missingCatalogs(model).find((group) => group.some((each) => each.subscription === subscription));
  const results = resolutionOf(model, namespace);
  const stale = staleErrorIn(model, namespace);
  const groups = isWaiting(install) ? groupTroubleIn(model, namespace) : undefined;
  const unpacking = unpackFailureOf(model, subscription);
  const isIn = (installs: Install[]) => isWaiting(install) && installs.includes(install);
  const found = [
    ...(isUnreadable(model, catalog) ? [unreadable(catalog)] : []),
    sharing && obstacle(sharing.length > 1 ? catalog : refOf(subscription), `it cannot use ${titleOf(catalog)}`),
    groups &&
      groups.type !== 'unfit' &&
      obstacle(
        groups.object,
        groups.type === 'no-service-account' ? undefined : 'its namespace does not have exactly one OperatorGroup',
      ),
    ...results.map((result) => {
      if (result.type !== 'effect')
        return result.type !== 'stale' && { ...obstacle(result.object, undefined, result.operator), isCulprit: true };
      return result.object.kind === catalog.kind
        ? isUnreadable(model, result.object) && unreadable(result.object)
        : obstacle(result.object);
    }),
    stale?.blocks && obstacle(refOf(stale.subscription)),
    unpacking && obstacle(refOf(unpacking.job ?? unpacking.install.subscription), 'a bundle could not be unpacked'),
    ...failedPlans(model).map(({ object, installs }) => isIn(installs) && obstacle(object)),
    ...unapprovedPlans(model).map(
      ({ held }) =>
        isIn(held) &&
        held[0] &&
        obstacle(refOf(held[0].subscription), `its plan awaits approval, as for ${titleOf(held[0].subscription)}`),
    ),
  ].filter(present);
  // A catalog that is down stops the resolver before it has anything to say about the others.
  const isSilent = results.length === 0 && !subscription.status.currentCSV && !subscription.status.installedCSV;
  return found.length === 0 && isSilent ? unreadableCatalogsSeenBy(model, install).map(unreadable) : found;
});
