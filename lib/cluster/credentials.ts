import http from 'node:http';
import https from 'node:https';
import { createSecureContext } from 'node:tls';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { MINUTE, SECOND } from '@/lib/text/time';
import { excerpt, messageOf } from '@/lib/text/words';
import type { Target } from './kubeconfig';

/** How long one answer from client-node is reused: it reads files, and may run a plugin. */
const REUSE_MS = MINUTE;
/** Concurrent requests that all meet a 401 must not each run the plugin. */
const SHORTEST_LIFE_MS = 2 * SECOND;
/** Long enough for a plugin that sends its user to a browser. */
const PLUGIN_DEADLINE_MS = 2 * MINUTE;

/** TLS settings and authorization for requests, from client-node, on connections that stay open. */
export class Credentials {
  private config: KubeConfig;
  private cached?: { at: number; options: Promise<https.RequestOptions> };
  private readonly agent: http.Agent;

  constructor(private readonly target: Target) {
    this.config = this.freshConfig();
    this.agent = new (target.cluster.server.startsWith('https:') ? https : http).Agent({
      keepAlive: true,
      maxFreeSockets: 32,
    });
  }

  options(): Promise<https.RequestOptions> {
    if (!this.cached || Date.now() - this.cached.at > REUSE_MS) {
      const options = this.obtain();
      this.cached = { at: Date.now(), options };
      options.catch(() => setTimeout(() => this.forget(), SHORTEST_LIFE_MS).unref());
    }
    return this.cached.options;
  }

  /** After a 401: client-node would go on trusting the expiry that the plugin gave. */
  forget(): void {
    if (!this.cached || Date.now() - this.cached.at < SHORTEST_LIFE_MS) return;
    this.config = this.freshConfig();
    this.cached = undefined;
  }

  dropConnections(): void {
    this.agent.destroy();
  }

  private freshConfig(): KubeConfig {
    const config = new KubeConfig();
    config.loadFromClusterAndUser(this.target.cluster, this.target.user);
    return config;
  }

  private async obtain(): Promise<https.RequestOptions> {
    const options: https.RequestOptions = {};
    const timeout = new Promise((_, reject) =>
      setTimeout(reject, PLUGIN_DEADLINE_MS, new Error('it did not finish')).unref(),
    );
    try {
      await Promise.race([this.config.applyToHTTPSOptions(options), timeout]);
    } catch (error) {
      const plugin = this.target.user.exec?.command;
      throw new Error(
        `${plugin ? `the credential plugin "${plugin}" failed` : 'its credentials cannot be read'}: ${excerpt(messageOf(error), 400)}`,
      );
    }
    if (this.target.cluster.proxyUrl) return options;
    // Made once, since each new connection would otherwise parse the CA again.
    return { ...options, agent: this.agent, secureContext: createSecureContext(options) } as https.RequestOptions;
  }
}
