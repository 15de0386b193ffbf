import * as z from 'zod';
import type { ApiClient, RequestOptions } from '@/lib/cluster/client';
import { ApiError, TimeoutError } from '@/lib/cluster/errors';
import { maskText } from '@/lib/redact/text';
import { excerpt } from '@/lib/text/words';

/** What came back from a GET that the API server passed on to a backend. */
export interface Reply {
  reached: boolean;
  status?: number;
  detail: string;
}

export const replySchema = z.looseObject({ reached: z.boolean(), status: z.number().optional(), detail: z.string() });

/** A GET that the API server hands on to a backend. `isBackends` tells the backend's refusals from the API server's own. */
export async function ask(
  client: ApiClient,
  path: string,
  options: RequestOptions,
  isBackends: (error: ApiError) => boolean,
): Promise<Reply> {
  try {
    await client.text(path, options, 4096);
    return { reached: true, status: 200, detail: 'HTTP 200' };
  } catch (error) {
    if (error instanceof TimeoutError) {
      // The silence is the backend's only if the API server itself still answers.
      await client.text('/version', options);
      return { reached: false, detail: error.message };
    }
    if (!(error instanceof ApiError) || error.status === 429) throw error;
    if (isBackends(error)) return { reached: true, status: error.status, detail: `HTTP ${error.status}` };
    if (error.status === 403) throw error;
    return { reached: false, status: error.status, detail: excerpt(maskText(error.message), 500) };
  }
}
