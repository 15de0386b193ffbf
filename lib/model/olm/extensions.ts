import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf } from '@/lib/snapshot/objects';
import type { Condition } from '@/lib/snapshot/schemas/common';
import type { ClusterCatalog, ClusterExtension } from '@/lib/snapshot/schemas/olm';
import { matches } from '@/lib/snapshot/selectors';
import { present } from '@/lib/text/collections';
import { type Model, once } from '../model';

/** In OLM v1, Progressing=True with reason Succeeded is the resting state: only the reason tells good from bad. */
export function setbackOf(object: ClusterExtension | ClusterCatalog): Condition | undefined {
  const progressing = conditionOf(object, 'Progressing');
  return /Retrying|Blocked|Invalid|DeadlineExceeded/.test(progressing?.reason ?? '') ? progressing : undefined;
}

/** ClusterExtensions that OLM cannot install or update, with the conditions that say so. */
export const failingExtensions = once((model) =>
  model.inventory.operators.flatMap((operator) => {
    const { extension } = operator;
    if (!extension || extension.metadata.deletionTimestamp) return [];
    const installed = conditionOf(extension, 'Installed');
    const conditions = [setbackOf(extension), installed?.status === 'True' ? undefined : installed].filter(present);
    const isUnanswered = extension.status.conditions.length === 0 && extension.metadata.uid !== undefined;
    if (conditions.length === 0 && !isUnanswered) return [];
    const message = conditions.map((each) => each.message ?? each.reason).join('; ');
    return { operator, extension, conditions, message, trouble: troubleOf(model, extension, message) };
  }),
);

export type FailingExtension = ReturnType<typeof failingExtensions>[number];

function troubleOf(model: Model, { spec }: ClusterExtension, message: string) {
  const { name } = spec.serviceAccount;
  // OLM 1.11 ignores this field, so the ServiceAccount is at fault only where the condition speaks of it or of access.
  const isBlamed = /service ?account|cluster unreachable|unauthorized|authenticat/i.test(message);
  const { state } = name && isBlamed ? model.lookUp(Kinds.ServiceAccount, spec.namespace, name) : { state: 'found' };
  if (state === 'absent' || (state !== 'found' && /service ?accounts? "[^"]+" not found/i.test(message)))
    return 'service-account';
  if (!/no (bundles found for )?package "/.test(message)) return 'other';
  const { version, channels } = spec.source.catalog;
  if (version || /upgrading from currently installed version/.test(message)) return 'version';
  return channels.length > 0 ? 'channel' : 'package';
}

export function catalogsOfExtension(model: Model, { spec }: ClusterExtension): ClusterCatalog[] {
  return model.view
    .list(Kinds.ClusterCatalog)
    .items.filter(({ metadata }) => matches(spec.source.catalog.selector, metadata.labels));
}
