import { MASKED_BUNDLE } from '@/lib/snapshot/schemas/extensions';
import { type Raw, record } from './kinds';
import type { Place } from './layouts';

// Collectors change what they save. What they took out is a gap, and never a fault of the cluster.

/** What collectors write in place of a value. */
const MASK = /^(\d+ bytes long|x{8,}|DATA\+OMITTED|<redacted>|\W*(HIDDEN|REDACTED)\W*)$/i;

/** For a value that is base64, which may have been masked before or after it was encoded. */
export function isMasked(value: unknown): boolean {
  return typeof value === 'string' && (MASK.test(value) || MASK.test(Buffer.from(value, 'base64').toString('latin1')));
}

/** Rancher's support-bundle-kit writes both `""` and `null` as `"null"`, and its files are also handed on one by one. */
export function restoreEmpty(parent: object): void {
  for (const [key, value] of Object.entries(parent)) {
    if (value === 'null') (parent as Raw)[key] = '';
    else if (typeof value === 'object' && value !== null) restoreEmpty(value);
  }
}

function bundleHoldersIn(raw: Raw): Raw[] {
  const spec = record(raw.spec);
  const conversion = record(spec.conversion);
  const webhooks = Array.isArray(raw.webhooks) ? raw.webhooks : [];
  const configs = [...webhooks, conversion.webhook].map((webhook) => record(webhook).clientConfig);
  return [spec, conversion.webhookClientConfig, ...configs].map(record);
}

/** Marks what was masked in an object, so that no check evaluates it. Returns what that is, for the report's gaps. */
export function markMasked(kind: string, raw: Raw, { layout }: Place): string | undefined {
  if (kind === 'Subscription' && layout === 'insights' && !raw.status) {
    // Without a uid it is evaluated as a manifest is, which has no status for a good reason.
    raw.metadata = { ...record(raw.metadata), uid: undefined };
    return 'the status of Subscriptions';
  }
  if (!/^(\w+WebhookConfiguration|APIService|CustomResourceDefinition)$/.test(kind)) return undefined;
  const masked = bundleHoldersIn(raw).filter(({ caBundle }) => isMasked(caBundle));
  for (const holder of masked) holder.caBundle = MASKED_BUNDLE;
  return masked.length > 0 ? 'caBundles' : undefined;
}
