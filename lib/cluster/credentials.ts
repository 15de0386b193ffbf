import { readFileSync, statSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import type https from 'node:https';
import { createSecureContext, type SecureContext, type SecureContextOptions } from 'node:tls';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { OpenIDConnectAuth } from '@kubernetes/client-node/dist/oidc_auth.js';
import { MINUTE, SECOND } from '@/lib/text/time';
import { excerpt, messageOf } from '@/lib/text/words';
import { type ExecCredential, ExecPlugin } from './exec-plugin';
import type { Target } from './kubeconfig';
import { systemRoots } from './trust';

/** What a request needs to trust the server, and to be known to it. */
export interface Login {
  headers: OutgoingHttpHeaders;
  tls: { secureContext: SecureContext; servername?: string; rejectUnauthorized?: boolean };
  /** For a proxy that is itself reached over TLS. */
  proxyContext?: SecureContext;
  /** Says that the API server has answered it with 401. */
  reject(): void;
}

/** How long one answer from client-node is reused: its auth providers renew their own tokens. */
const REUSE_MS = MINUTE;
const LOOK_AT_FILES_MS = SECOND;

/** Changes whenever a file that the login is made from does. */
function stampOf({ files, user, cluster }: Target): string {
  return [...files, user.tokenFile, user.certFile, user.keyFile, cluster.caFile]
    .map((file) => {
      try {
        const { mtimeMs, size, ino } = statSync(file ?? '');
        return `${mtimeMs} ${size} ${ino}`;
      } catch {
        return '';
      }
    })
    .join();
}

/** Renewing it here would use up a refresh token that kubectl still needs, as we never write the kubeconfig. */
function oidcToken({ user, context }: Target): string {
  const token = user.authProvider.config?.['id-token'];
  if (token && OpenIDConnectAuth.expirationFromToken(token) * SECOND > Date.now()) return token;
  throw new Error(`its OIDC id-token has expired; any kubectl command on context "${context}" renews it`);
}

function tokenOf(target: Target): string | undefined {
  const { tokenFile, token, authProvider } = target.user;
  if (authProvider?.name === 'oidc') return token ?? oidcToken(target);
  try {
    return tokenFile ? readFileSync(tokenFile, 'utf8').trim() : token;
  } catch (error) {
    if (!token) throw error;
    return token;
  }
}

/** Keeps a context's login current: client-node's answer, with what kubectl does beyond it. */
export class Credentials {
  private base?: { at: number; options: Promise<https.RequestOptions> };
  private made?: { from: https.RequestOptions; credential?: ExecCredential; login: Login };
  private contexts?: { material: string; server: SecureContext; proxy?: SecureContext };
  private stamp: string;
  private lookedAt = Date.now();

  constructor(private target: Target) {
    this.stamp = stampOf(target);
  }

  /** The same object for as long as the credential is the same. */
  async login(): Promise<Login> {
    if (Math.abs(Date.now() - this.lookedAt) > LOOK_AT_FILES_MS) this.noticeChanges();
    if (!this.base || Date.now() - this.base.at > REUSE_MS) this.base = { at: Date.now(), options: this.read() };
    const from = await this.base.options;
    const { plugin: config } = this.target.user;
    const plugin = config && ExecPlugin.for(config);
    const credential = await plugin?.credential();
    if (this.made?.from !== from || this.made.credential !== credential) {
      const reject = () => {
        if (credential) plugin?.reject(credential);
        this.noticeChanges();
      };
      this.made = { from, credential, login: { ...this.combine(from, credential), reject } };
    }
    return this.made.login;
  }

  /** Takes the user anew, as after `oc login`. Credentials for another server are never sent to this one. */
  private noticeChanges(): void {
    this.lookedAt = Date.now();
    const stamp = stampOf(this.target);
    if (stamp === this.stamp) return;
    this.stamp = stamp;
    this.base = undefined;
    try {
      const fresh = this.target.reload?.();
      if (fresh?.cluster.server === this.target.cluster.server) this.target = { ...this.target, user: fresh.user };
    } catch {
      // The file may be half written, and its next change is noticed too.
    }
  }

  private async read(): Promise<https.RequestOptions> {
    const { cluster, user } = this.target;
    const options: https.RequestOptions = {};
    try {
      const config = new KubeConfig();
      const authProvider = user.authProvider?.name === 'oidc' ? undefined : user.authProvider;
      const token = tokenOf(this.target);
      config.loadFromClusterAndUser({ ...cluster, proxyUrl: undefined }, { ...user, authProvider, token });
      await config.applyToHTTPSOptions(options);
      return options;
    } catch (error) {
      throw new Error(`its credentials cannot be used: ${excerpt(messageOf(error), 400)}`);
    }
  }

  private combine(base: https.RequestOptions, credential?: ExecCredential): Omit<Login, 'reject'> {
    const { ca, auth, servername, rejectUnauthorized } = base;
    const authorization = credential?.token
      ? `Bearer ${credential.token}`
      : auth && `Basic ${Buffer.from(auth).toString('base64')}`;
    const cert = credential?.clientCertificateData || base.cert;
    const key = credential?.clientKeyData || base.key;
    const { server, proxy } = this.contextsFor({ ca, cert, key });
    return {
      headers: {
        ...(authorization && { Authorization: authorization }),
        ...(base.headers as OutgoingHttpHeaders),
        ...this.target.user.impersonation,
      },
      tls: {
        secureContext: server,
        ...(servername && { servername }),
        ...(rejectUnauthorized !== undefined && { rejectUnauthorized }),
      },
      proxyContext: proxy,
    };
  }

  /** Made only when a certificate changes, since each new connection would otherwise parse the CAs again. */
  private contextsFor({ ca, cert, key }: Pick<SecureContextOptions, 'ca' | 'cert' | 'key'>) {
    const material = [ca, cert, key].join('\n');
    if (this.contexts?.material === material) return this.contexts;
    const { proxyUrl, skipTLSVerify } = this.target.cluster;
    // Go trusts any certificate of the CA file, and not only one that signed itself.
    const trusting = (roots: SecureContextOptions['ca']) =>
      createSecureContext({ ca: roots, cert, key, allowPartialTrustChain: true });
    try {
      this.contexts = {
        material,
        server: trusting(ca ?? (skipTLSVerify ? undefined : systemRoots())),
        proxy: proxyUrl?.startsWith('https:') ? trusting([...(ca ? [String(ca)] : []), ...systemRoots()]) : undefined,
      };
      return this.contexts;
    } catch (error) {
      throw new Error(`its client certificate or key cannot be used: ${messageOf(error)}`);
    }
  }
}
