import * as z from 'zod';
import { productSchema } from '@/lib/knowledge/product';

const operatorId = z.string().regex(/^[^/\s]+\/[^/\s]+$/, 'must be "<namespace>/<name>"');
const workloadId = z
  .string()
  .regex(
    /^[^/\s]+\/(Deployment|StatefulSet|DaemonSet)\/[^/\s]+$/,
    'must be "<namespace>/<Deployment|StatefulSet|DaemonSet>/<name>"',
  );

const silence = z.strictObject({
  code: z.string(),
  object: z.strictObject({ kind: z.string(), namespace: z.string().optional(), name: z.string() }),
  reason: z.string().min(1),
  until: z
    .string()
    .refine(
      (time) => /^\d{4}-\d\d-\d\d/.test(time) && !Number.isNaN(Date.parse(time)),
      'must be a date or time, as 2030-01-31T09:00:00Z',
    ),
});

export const configSchema = z.strictObject({
  version: z.literal(1).default(1),
  operators: z
    .strictObject({
      add: z.array(workloadId).default([]),
      hide: z.array(operatorId).default([]),
      /** Each list becomes one operator, with the first as its controller. */
      group: z.array(z.array(workloadId).min(2)).default([]),
      /** Changes the name shown. The id, and so every link, stays. */
      rename: z.record(operatorId, z.string().min(1)).default({}),
    })
    .prefault({}),
  products: z.array(productSchema).default([]),
  silences: z.array(silence).default([]),
});

export type Config = z.infer<typeof configSchema>;
export type Silence = z.infer<typeof silence>;

export const DEFAULT_CONFIG: Config = configSchema.parse({});

/** One custom resource, as a person names it. */
export interface ResourceQuery {
  /** As kubectl takes it. */
  kind: string;
  namespace?: string;
  name: string;
}

/** What the user chose, as far as it changes a verdict. */
export interface Settings {
  graceMs: number;
  config: Config;
  /** The resource that `why` asks about. It is checked whatever its rank, and whether or not its operator is seen. */
  asked?: ResourceQuery;
}
