import { isDeepStrictEqual } from 'node:util';
import { isWorkload } from '@/lib/model/pods/owners';
import { lockRecordOf } from '@/lib/snapshot/lock-record';
import { isQuery, type ReadRequest } from '@/lib/snapshot/requests';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { SECOND, toMs } from '@/lib/text/time';

/** The same holder has renewed in time. */
function isRenewal(before: KubeObject, after: KubeObject): boolean {
  const [old, current] = [lockRecordOf(before), lockRecordOf(after)];
  if (!old || !current || old.holderIdentity !== current.holderIdentity) return false;
  const pause = toMs(current.renewTime) - toMs(old.renewTime);
  return pause > 0 && pause < (old.leaseDurationSeconds ?? 0) * SECOND;
}

/** Without the version and the time of the last status, which a write changes even where no check reads its fields. */
function contentOf({ metadata, ...rest }: KubeObject): unknown {
  const managedFields = metadata.managedFields.map((entry) => (entry.subresource ? entry.manager : entry));
  return { ...rest, metadata: { ...metadata, resourceVersion: undefined, managedFields } };
}

/**
 * Tells the updates that can wait for the next periodic evaluation. A busy cluster has hundreds a second, and would
 * otherwise be evaluated without a pause. They are stored like any other, and judged a few seconds later.
 */
export class RoutineUpdates {
  private namespacesRead?: Set<string | undefined>;

  /** Takes what the last evaluation asked for. It reads the pods of every workload that it looks into. */
  follow(requests: ReadRequest[]): void {
    this.namespacesRead = new Set(requests.filter(isQuery).map(({ namespace }) => namespace));
  }

  includes(before: KubeObject, after: KubeObject): boolean {
    return (
      isRenewal(before, after) || this.isApplication(after) || isDeepStrictEqual(contentOf(before), contentOf(after))
    );
  }

  /** A workload with an owner may be an operand, wherever it runs. */
  private isApplication(object: KubeObject): boolean {
    const { namespace, ownerReferences } = object.metadata;
    return isWorkload(object) && ownerReferences.length === 0 && this.namespacesRead?.has(namespace) === false;
  }
}
