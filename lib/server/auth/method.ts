import type { IncomingMessage, ServerResponse } from 'node:http';

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** The request's path and query. Its host means nothing. */
  url: URL;
}

/** A way for a person to prove who they are. */
export interface SignIn {
  /** The route, beneath the base path, that a sign-in ends at. */
  route: string;
  /** Asks a browser to sign in, and then to go on to `destination`. */
  begin(exchange: Exchange, destination: string): Promise<void>;
  /** Returns where to go on to. Undefined if it has refused, and has answered so. */
  finish(exchange: Exchange): Promise<string | undefined>;
}
