import type * as z from 'zod';
import type { ProbeDescription } from '@/lib/snapshot/requests';
import type { ApiClient, RequestOptions } from './client';
import type { Handshake, HandshakeTarget } from './handshake';

/** What a probe may use of a live cluster. */
export interface ProbeContext<Result> {
  client: ApiClient;
  options: RequestOptions;
  handshake(target: HandshakeTarget): Promise<Handshake>;
  /** Its last result, if its series, or else its inputs, are still the same. */
  before?: Result;
}

/** A reading that is not a list of objects, and all that the product needs to know about it. */
export interface ProbeType<Target, Result> extends ProbeDescription {
  /** Tells two probes of this type apart. Snapshot files hold it. */
  key(target: Target): string;
  /** Checks a result in a snapshot file. A field that is added needs a default, so that older files open. */
  schema: z.ZodType<Result>;
  /** Undefined stands for "there is none". A failure is thrown. */
  run(target: Target, context: ProbeContext<Result>): Promise<Result | undefined>;
}
