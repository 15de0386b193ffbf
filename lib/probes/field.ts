import * as z from 'zod';
import { readList } from '@/lib/cluster/list-stream';
import { apiPath, type Kind, resourceName } from '@/lib/snapshot/kinds';
import { isRecord } from '@/lib/text/collections';
import { MINUTE } from '@/lib/text/time';
import { defineProbe } from './define';

export type JsonType = 'string' | 'number' | 'boolean' | 'array' | 'object';

export interface FieldQuery {
  /** Its last name only, in any case, since that is all that decoders report. */
  field: string;
  found: JsonType;
  /** The decoder wanted a plain value, so it may mean an entry of a map or a list that has this name. */
  orEntries: boolean;
}

const schema = z.array(z.object({ namespace: z.string().optional(), name: z.string(), path: z.string() }));

const MAX_LISTED = 500;
const MAX_FOUND = 10;

const jsonTypeOf = (value: unknown) => (value === null ? undefined : Array.isArray(value) ? 'array' : typeof value);

/** Where an object has a field of this name and JSON type. */
export function* pathsOf(value: unknown, query: FieldQuery, path = ''): Generator<string> {
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    if (path === '' && key === 'metadata') continue;
    const own = Array.isArray(value) ? `${path}[${key}]` : [path, key].filter(Boolean).join('.');
    const isField = key.toLowerCase() === query.field.toLowerCase();
    if (isField && jsonTypeOf(inner) === query.found) yield own;
    else if (isField && query.orEntries && typeof inner === 'object' && inner !== null)
      yield* Object.entries(inner).flatMap(([name, entry]) =>
        jsonTypeOf(entry) === query.found ? `${own}.${name}` : [],
      );
    else yield* pathsOf(inner, query, own);
  }
}

/** The resources of a kind that have a field in a certain JSON type. Only names and paths are kept, and never values. */
export const fieldProbe = defineProbe<FieldQuery & { kind: Kind; namespace?: string }, z.infer<typeof schema>>({
  type: 'field',
  what: 'the types of fields in custom resources',
  permission: 'list on those resources',
  describe: ({ kind }: { kind: Kind }) => ({
    what: `the types of fields in ${resourceName(kind)}`,
    permission: `list ${resourceName(kind)}`,
  }),
  restMs: MINUTE,
  key: ({ kind, namespace = '', field, found, orEntries }) => `${kind.id}|${namespace}|${field}|${found}|${orEntries}`,
  schema,

  async run(query, { client, options }) {
    const matches: z.infer<typeof schema> = [];
    const body = await client.open(apiPath(query.kind, query.namespace), { ...options, query: { limit: MAX_LISTED } });
    await readList(body, (item) => {
      const [path] = pathsOf(item, query);
      const { namespace, name } = (isRecord(item.metadata) ? item.metadata : {}) as Record<string, string | undefined>;
      if (path && name) matches.push({ namespace, name, path });
      return matches.length < MAX_FOUND ? undefined : 'enough';
    });
    return matches;
  },
});
