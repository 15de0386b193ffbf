import type { IncomingMessage, ServerResponse } from 'node:http';
import { InputError } from '@/lib/text/input-error';
import { HOUR } from '@/lib/text/time';
import { refuse } from '../guard';
import type { ServerOptions } from '../options';
import { SignedCookie } from './cookies';
import type { SignIn } from './method';
import { TokenSignIn } from './token';

const SESSION_MS = 12 * HOUR;

/** Says whether a request may go on. If not, it has been answered. */
export type Gate = (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;

async function oidcSignIn({ oidc, publicUrl }: ServerOptions): Promise<SignIn | undefined> {
  if (!oidc) return undefined;
  if (!publicUrl) throw new InputError('OIDC needs --public-url, to which the provider sends people back.');
  return (await import('./oidc')).OidcSignIn.discover(oidc, publicUrl);
}

/** With both a token and OIDC, people sign in with OIDC and programs send the token. */
export async function createGate(options: ServerOptions, basePath: string): Promise<Gate> {
  const token = options.token === undefined ? undefined : new TokenSignIn(options.token, basePath);
  const signIn = (await oidcSignIn(options)) ?? token;
  if (!signIn) return async () => true;
  const session = new SignedCookie('opvitals_session', SESSION_MS, options.publicUrl?.startsWith('https:') ?? false);

  return async (request, response) => {
    const exchange = { request, response, url: new URL(`http://localhost${request.url}`) };
    if (exchange.url.pathname === basePath + signIn.route) {
      const destination = await signIn.finish(exchange);
      if (destination === undefined) return false;
      await session.write(response, {});
      // Only a path of our own: to a browser, "//host" and "/\host" are other sites.
      response
        .writeHead(303, { Location: /^\/(?![/\\])[!-~]*$/.test(destination) ? destination : `${basePath}/` })
        .end();
      return false;
    }
    const bearer = /^Bearer (.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (token?.accepts(bearer) || (await session.read(request))) return true;
    if (request.method === 'GET' && request.headers.accept?.includes('text/html')) {
      await signIn.begin(exchange, request.url ?? '');
    } else {
      refuse(response.setHeader('WWW-Authenticate', 'Bearer'), { status: 401, message: 'Sign in, or send the token.' });
    }
    return false;
  };
}
