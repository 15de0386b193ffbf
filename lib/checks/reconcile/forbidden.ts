import { Kinds } from '@/lib/snapshot/kinds';
import { titleOf } from '@/lib/snapshot/objects';
import { groupBy, type Some, sortBy, uniqueBy } from '@/lib/text/collections';
import { earliest } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import { logEvidence } from '../complaints';
import type { Check } from '../finding';
import { Link } from '../links';
import { diagnoseRefusals } from './grant-fix';
import { implicated } from './persistent';
import { isAboutLock, isCrippling, isOwnAccount, isWatch, qualified, type Refused, refusalsOf } from './refusals';

/** Follows "forbidden" in a log to RBAC, and reports it only while it is still so. */
export const forbidden: Check = function* (model) {
  const { rbac, operators } = model.inventory;
  const refused = operators.flatMap((operator) => refusalsOf(model, operator));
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
    const { meaning, workload, isOld } = first;
    const installed = operators.find(
      ({ extension }) =>
        extension?.spec.namespace === meaning.account.namespace &&
        extension.spec.serviceAccount.name === meaning.account.name,
    );
    const { because, ...diagnosis } = diagnoseRefusals(model, refusals);
    const own = all.filter(isOwnAccount);
    const stopsIt = own.some(isCrippling);
    const deeds = listOf(refusals.map((each) => `${each.meaning.verb} ${qualified(each.meaning)}`));
    yield {
      ...diagnosis,
      code: isAboutLock(first) ? 'lease/forbidden' : 'reconcile/forbidden',
      operator: installed ?? first.operator,
      // It may have found a way round. It takes the severity of whatever it turns out to break.
      severity: isOld ? 'info' : stopsIt ? 'critical' : 'warning',
      likely: !meaning.reason && !rbac.isComplete(meaning.namespace),
      summary: `ServiceAccount ${meaning.account.namespace}/${meaning.account.name} ${meaning.ungranted ? `may not grant what it cannot do itself, which is ${deeds}` : `cannot ${deeds}`} ${meaning.namespace ? `in ${meaning.namespace}` : 'across the cluster'}${isAboutLock(first) ? `, so ${titleOf(workload)} never becomes leader` : ''}: ${because}.`,
      since: earliest(all.map(({ signature }) => signature.first)),
      transient: true,
      evidence: [...refusals.slice(0, 3).map((each) => logEvidence(model, each)), ...diagnosis.evidence],
      needs: meaning.reason ? [] : [Kinds.Role, Kinds.RoleBinding].map((kind) => Link.sight(kind)),
      breaks: [
        Link.permissions(meaning.account),
        ...(isAboutLock(first) ? [Link.leading(workload)] : []),
        // A controller that cannot fill one of its caches never starts, whatever the kind.
        ...(stopsIt || own.some((each) => isWatch(each) || each.meaning.resource.endsWith('/status'))
          ? [Link.working(workload)]
          : []),
        ...all.flatMap((each) => implicated(model, each).map(Link.object)),
      ],
    };
  }
};
