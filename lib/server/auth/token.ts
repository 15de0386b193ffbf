import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { InputError } from '@/lib/text/input-error';
import { escapeMarkup } from '@/lib/text/markup';
import type { Exchange, SignIn } from './method';

const SHORTEST_TOKEN = 16;
const LONGEST_FORM = 16_384;
const STYLE = `:root { color-scheme: light dark } body { font: 15px/1.5 system-ui, sans-serif; max-width: 22rem; margin: 20vh auto }
  input, button { font: inherit; box-sizing: border-box; width: 100%; padding: 0.5rem; margin: 0.3rem 0 0.6rem }`;

const digest = (text: string) => createHash('sha256').update(text).digest();

async function readForm(request: IncomingMessage): Promise<URLSearchParams> {
  let body = '';
  for await (const chunk of request) if (body.length < LONGEST_FORM) body += chunk;
  return new URLSearchParams(body);
}

/** One shared token: in a header for programs, in a form for people, and never in a URL, where it would be passed on. */
export class TokenSignIn implements SignIn {
  readonly route = '/auth/token';

  constructor(
    private readonly token: string,
    private readonly basePath: string,
  ) {
    if (token.length < SHORTEST_TOKEN) {
      throw new InputError(
        `The token must have at least ${SHORTEST_TOKEN} characters. Make one with: openssl rand -hex 24`,
      );
    }
  }

  accepts(candidate: string | undefined | null): boolean {
    return timingSafeEqual(digest(candidate?.trim() ?? ''), digest(this.token));
  }

  async begin({ request, response }: Exchange, destination: string, error = ''): Promise<void> {
    response.writeHead(401, { 'Content-Type': 'text/html; charset=utf-8', 'Cache-Control': 'no-store' });
    response.end(`<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1"><title>Sign in · opvitals</title>
<link rel="icon" href="data:,"><style nonce="${request.headers['x-nonce']}">${STYLE}</style>
<main><h1>opvitals</h1><form method="post" action="${escapeMarkup(this.basePath + this.route)}">
<input type="hidden" name="destination" value="${escapeMarkup(destination)}">
<label>Access token <input type="password" name="token" autocomplete="current-password" required autofocus></label>
<button>Sign in</button><p role="alert">${error}</p></form></main></html>`);
  }

  async finish(exchange: Exchange): Promise<string | undefined> {
    const form = await readForm(exchange.request);
    const destination = form.get('destination') ?? '';
    if (this.accepts(form.get('token'))) return destination;
    await this.begin(exchange, destination, form.has('token') ? 'That is not the token.' : '');
    return undefined;
  }
}
