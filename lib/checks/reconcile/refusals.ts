import type { Operator } from '@/lib/discovery/inventory';
import { serviceAccountOf } from '@/lib/discovery/rbac';
import { type Forbidden, isLockError, meaningOf, OWNER_REFUSED } from '@/lib/logs/meanings';
import { foundValue } from '@/lib/snapshot/snapshot';
import { type Complaint, complaintsOf, logsOf, persists } from '../complaints';
import type { Model } from '../scene';
import { implicated } from './persistent';

export type Refused = Complaint & {
  meaning: Forbidden;
  /** Logged earlier in this run, and not since. */
  isOld?: boolean;
};

export const qualified = ({ resource, group }: Forbidden) =>
  group ? resource.replace(/(\/|$)/, `.${group}$1`) : resource;

export const isAboutLock = ({ signature, meaning }: Refused) =>
  isLockError(signature.message) || meaning.resource === 'leases';

export const isWatch = ({ meaning }: Refused) => !meaning.ungranted && ['list', 'watch'].includes(meaning.verb);

/** Some operators act as another account, as OLM does when it installs. */
export function isOwnAccount({ workload, meaning: { account } }: Refused): boolean {
  const own = serviceAccountOf(workload);
  return own.namespace === account.namespace && own.name === account.name;
}

/** Without its lock, or a watch on its own kinds, a controller does nothing at all. */
export function isCrippling(refused: Refused): boolean {
  const { killed, meaning, operator } = refused;
  // An operator that has lost all rights over its kinds is no longer known to own them.
  const isOwnKind =
    operator.crdGroups.includes(meaning.group) ||
    (operator.crdGroups.length === 0 && !/^[a-z]*$|\.k8s\.io$/.test(meaning.group));
  return killed || isAboutLock(refused) || (isWatch(refused) && isOwnKind);
}

function asRefusals(model: Model, complaint: Complaint): Refused[] {
  const { meaning, signature, operator, workload } = complaint;
  if (meaning?.type === 'forbidden') return [{ ...complaint, meaning }];
  if (!OWNER_REFUSED.test(signature.message)) return [];
  const kinds = implicated(model, complaint).map(({ kind }) => kind);
  return operator.crds
    .filter(({ spec }) => kinds.length === 0 || kinds.includes(spec.names.kind))
    .map(({ spec }) => ({
      ...complaint,
      meaning: {
        type: 'forbidden',
        account: serviceAccountOf(workload),
        verb: 'update',
        group: spec.group,
        resource: `${spec.names.plural}/finalizers`,
      },
    }));
}

/** Some frameworks give up a watch at the first refusal, and never mention it again. */
function abandonedWatches(model: Model, operator: Operator): Refused[] {
  return model.shared(logsOf, operator).flatMap(({ workload, pod, status, read }) =>
    ((status.state.running && foundValue(read)?.signatures) || []).flatMap((signature) => {
      const meaning = signature.level === 'warning' ? undefined : meaningOf(signature.message);
      if (meaning?.type !== 'forbidden') return [];
      const refused = {
        operator,
        workload,
        pod,
        container: status.name,
        signature,
        meaning,
        killed: false,
        isOld: true,
      };
      return isWatch(refused) && isCrippling(refused) ? [refused] : [];
    }),
  );
}

/** What the API server refuses an operator, going by its log, and RBAC does not allow now either. */
export function refusalsOf(model: Model, operator: Operator): Refused[] {
  const { rbac } = model.inventory;
  const isStillSo = ({ meaning }: Refused) => Boolean(meaning.reason) || !rbac.allows(meaning.account, meaning);
  const current = model
    .shared(complaintsOf, operator)
    .flatMap((complaint) => asRefusals(model, complaint))
    .filter((refused) => isStillSo(refused) && (persists(refused) || isCrippling(refused)));
  if (current.length > 0) return current;
  return abandonedWatches(model, operator).filter(
    (refused) => isStillSo(refused) && rbac.isComplete(refused.meaning.namespace),
  );
}
