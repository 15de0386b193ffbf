import * as z from 'zod';
import { MINUTE } from '@/lib/text/time';
import { defineProbe } from './define';

const servedKind = z.object({
  group: z.string(),
  version: z.string(),
  kind: z.string(),
  plural: z.string(),
  shortNames: z.array(z.string()),
  namespaced: z.boolean(),
  hasStatus: z.boolean(),
});

export type ServedKind = z.infer<typeof servedKind>;

const aggregatedDiscovery = z.object({
  items: z.array(
    z.object({
      metadata: z.object({ name: z.string() }),
      versions: z.array(
        z.object({
          version: z.string(),
          resources: z
            .array(
              z.object({
                resource: z.string(),
                responseKind: z.object({ kind: z.string() }).optional(),
                scope: z.string(),
                shortNames: z.array(z.string()).default([]),
                subresources: z.array(z.object({ subresource: z.string() })).default([]),
              }),
            )
            .default([]),
        }),
      ),
    }),
  ),
});

/** Kubernetes serves v2 from 1.30, and v2beta1 from 1.27. */
const ACCEPT = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join(',');

/** The API server's discovery document, which names every kind to those who may not list CRDs. Preferred versions come first. */
export const servedKindsProbe = defineProbe<object, ServedKind[]>({
  type: 'served-kinds',
  what: 'the kinds that the API server serves',
  permission: 'get /apis',
  restMs: 5 * MINUTE,
  key: () => '',
  schema: z.array(servedKind),
  async run(_, { client, options }) {
    const { data } = aggregatedDiscovery.safeParse(await client.json('/apis', { ...options, accept: ACCEPT }));
    if (!data) throw new Error('the API server gave no aggregated discovery document, which takes Kubernetes 1.27');
    return data.items.flatMap(({ metadata, versions }) =>
      versions.flatMap(({ version, resources }) =>
        resources.flatMap(({ resource, responseKind, scope, shortNames, subresources }) =>
          responseKind
            ? {
                group: metadata.name,
                version,
                kind: responseKind.kind,
                plural: resource,
                shortNames,
                namespaced: scope === 'Namespaced',
                hasStatus: subresources.some(({ subresource }) => subresource === 'status'),
              }
            : [],
        ),
      ),
    );
  },
});
