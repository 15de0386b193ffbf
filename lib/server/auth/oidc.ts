import * as openid from 'openid-client';
import { InputError } from '@/lib/text/input-error';
import { MINUTE } from '@/lib/text/time';
import { listOf, messageOf } from '@/lib/text/words';
import { isLoopback, refuse } from '../guard';
import type { OidcOptions } from '../options';
import { SignedCookie } from './cookies';
import type { Exchange, SignIn } from './method';

type Attempt = { verifier: string; state: string; nonce: string; destination: string };

const ROUTE = '/auth/callback';

/** The authorization code flow with PKCE. Only members of an allowed group get in. */
export class OidcSignIn implements SignIn {
  readonly route = ROUTE;
  private readonly attempt: SignedCookie<Attempt>;

  private constructor(
    private readonly provider: openid.Configuration,
    private readonly options: OidcOptions,
    private readonly callback: string,
  ) {
    this.attempt = new SignedCookie('opvitals_signing_in', 10 * MINUTE, callback.startsWith('https:'));
  }

  static async discover(options: OidcOptions, publicUrl: string): Promise<OidcSignIn> {
    const { issuer, clientId, clientSecret } = options;
    try {
      const execute = isLoopback(new URL(issuer).hostname) ? [openid.allowInsecureRequests] : [];
      const method = clientSecret ? openid.ClientSecretBasic(clientSecret) : openid.None();
      const provider = await openid.discovery(new URL(issuer), clientId, undefined, method, { execute });
      return new OidcSignIn(provider, options, publicUrl + ROUTE);
    } catch (error) {
      const { cause } = error as Error;
      throw new InputError(
        `Cannot use the OIDC provider at ${issuer}: ${messageOf(cause instanceof Error ? cause : error)}.`,
      );
    }
  }

  async begin({ response }: Exchange, destination: string): Promise<void> {
    const [verifier, state, nonce] = [openid.randomPKCECodeVerifier(), openid.randomState(), openid.randomNonce()];
    // Some providers give groups only for this scope, and others refuse a scope that they do not know.
    const hasGroupScope = this.provider.serverMetadata().scopes_supported?.includes('groups');
    const location = openid.buildAuthorizationUrl(this.provider, {
      redirect_uri: this.callback,
      scope: hasGroupScope ? 'openid groups' : 'openid profile',
      code_challenge: await openid.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
    });
    await this.attempt.write(response, { verifier, state, nonce, destination });
    response.writeHead(302, { Location: location.href, 'Cache-Control': 'no-store' }).end();
  }

  async finish({ request, response, url }: Exchange): Promise<string | undefined> {
    const { allowedGroups } = this.options;
    try {
      const attempt = await this.attempt.read(request);
      if (!attempt) throw new Error('it was not begun in this browser, or took too long');
      const groups = await this.groupsFrom(new URL(this.callback + url.search), attempt);
      if (allowedGroups.some((group) => groups.includes(group))) return attempt.destination;
      refuse(response, { status: 403, message: `You are in none of the allowed groups (${listOf(allowedGroups)}).` });
    } catch (error) {
      refuse(response, { status: 401, message: `The sign-in failed: ${messageOf(error)}. Open your link again.` });
    }
    return undefined;
  }

  private async groupsFrom(answer: URL, { verifier, state, nonce }: Attempt): Promise<unknown[]> {
    const { provider, options } = this;
    const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce };
    const tokens = await openid.authorizationCodeGrant(provider, answer, checks);
    const identity = tokens.claims();
    const asksAgain = identity && !(options.groupsClaim in identity) && provider.serverMetadata().userinfo_endpoint;
    const claims = asksAgain ? await openid.fetchUserInfo(provider, tokens.access_token, identity.sub) : identity;
    return [claims?.[options.groupsClaim]].flat();
  }
}
