import type { FleetOptions } from '@/lib/monitor/fleet';

export interface OidcOptions {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  allowedGroups: string[];
  groupsClaim: string;
}

export interface ServerOptions extends FleetOptions {
  port: number;
  host: string;
  /** Names that it answers to besides the local ones. */
  allowedHosts: string[];
  /** Where people reach it, with any path prefix and no slash at the end. */
  publicUrl?: string;
  token?: string;
  oidc?: OidcOptions;
  /** Where health and metrics are served, if anywhere. */
  ops?: { host: string; port: number };
  warn(message: string): void;
}
