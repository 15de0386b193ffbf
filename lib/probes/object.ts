import * as z from 'zod';
import { ApiError } from '@/lib/cluster/errors';
import { apiPath, type Kind, METADATA, resourceName } from '@/lib/snapshot/kinds';
import { MINUTE } from '@/lib/text/time';
import { defineProbe } from './define';

/** A GET of one object's metadata. A proxy such as Teleport answers a list with items left out, and a GET with 403. */
export const objectProbe = defineProbe<{ kind: Kind; namespace?: string; name: string }, true>({
  type: 'object',
  what: 'whether objects that no list shows exist',
  permission: 'get on those objects',
  describe: ({ kind }: { kind: Kind }) => ({
    what: `whether ${resourceName(kind)} that no list shows exist`,
    permission: `get ${resourceName(kind)}`,
  }),
  restMs: MINUTE,
  key: ({ kind, namespace = '', name }) => `${kind.id}|${namespace}/${name}`,
  schema: z.literal(true),
  run: ({ kind, namespace, name }, { client, options }) =>
    client.text(apiPath(kind, namespace, name), { ...options, accept: METADATA }).then(
      () => true,
      (error) => {
        if (error instanceof ApiError && error.status === 404) return undefined;
        throw error;
      },
    ),
});
