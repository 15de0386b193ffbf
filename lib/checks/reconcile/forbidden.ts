import { titleOf } from '@/lib/snapshot/objects';
import { groupBy, type Some, sortBy, uniqueBy } from '@/lib/text/collections';
import { earliest } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import { allComplaints, logEvidence, persists } from '../complaints';
import type { Check } from '../finding';
import { Link } from '../links';
import { diagnoseRefusals, isAboutLock, qualified, type Refused } from './grant-fix';
import { implicated } from './persistent';

/** Without its lock, or a watch on its own kinds, a controller does nothing at all. */
function isCrippling(refused: Refused): boolean {
  const { killed, meaning, operator } = refused;
  // An operator that has lost all rights over its kinds is no longer known to own them.
  const isOwnKind =
    operator.crdGroups.includes(meaning.group) ||
    (operator.crdGroups.length === 0 && !/^[a-z]*$|\.k8s\.io$/.test(meaning.group));
  return killed || isAboutLock(refused) || (['list', 'watch'].includes(meaning.verb) && isOwnKind);
}

/** Follows "forbidden" in a log to RBAC, and reports it only while it is still so. */
export const forbidden: Check = function* (scene) {
  const { rbac } = scene.inventory;
  const refused = allComplaints(scene).filter((complaint): complaint is Refused => {
    const { meaning } = complaint;
    if (meaning?.type !== 'forbidden' || (!meaning.reason && rbac.allows(meaning.account, meaning))) return false;
    return persists(complaint) || isCrippling(complaint as Refused);
  });
  for (const [, all] of groupBy(refused, ({ meaning: { account } }) => Link.permissions(account))) {
    const refusals = uniqueBy(
      sortBy(
        all,
        (each) => !isAboutLock(each),
        ({ meaning }) => qualified(meaning),
      ),
      ({ meaning }) => `${qualified(meaning)} ${meaning.namespace}`,
    ) as Some<Refused>;
    const [first] = refusals;
    const { meaning, operator, workload } = first;
    const { because, ...diagnosis } = diagnoseRefusals(scene, refusals);
    const stopsIt = all.some(isCrippling);
    const deeds = listOf(refusals.map((each) => `${each.meaning.verb} ${qualified(each.meaning)}`));
    yield {
      ...diagnosis,
      code: isAboutLock(first) ? 'lease/forbidden' : 'reconcile/forbidden',
      operator,
      severity: stopsIt ? 'critical' : 'warning',
      likely: !meaning.reason && !rbac.isComplete(meaning.namespace),
      summary: `ServiceAccount ${meaning.account.namespace}/${meaning.account.name} cannot ${deeds} ${meaning.namespace ? `in ${meaning.namespace}` : 'across the cluster'}${isAboutLock(first) ? `, so ${titleOf(workload)} never becomes leader` : ''}: ${because}.`,
      since: earliest(all.map(({ signature }) => signature.first)),
      transient: true,
      evidence: [...refusals.slice(0, 3).map((each) => logEvidence(scene, each)), ...diagnosis.evidence],
      breaks: [
        Link.permissions(meaning.account),
        ...(isAboutLock(first) ? [Link.leading(workload)] : []),
        // A controller that cannot fill one of its caches never starts, whatever the kind.
        ...(stopsIt ||
        all.some((each) => ['list', 'watch'].includes(each.meaning.verb) || each.meaning.resource.endsWith('/status'))
          ? [Link.working(workload)]
          : []),
        ...all.flatMap((each) => implicated(scene, each).map(Link.object)),
      ],
    };
  }
};
