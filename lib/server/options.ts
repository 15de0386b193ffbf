import type { RunningFleet } from '@/lib/monitor/fleet';
import type { SourceOptions } from '@/lib/monitor/source';

export interface ServerOptions {
  port: number;
  host: string;
  /** Names that it answers to besides the local ones. */
  allowedHosts: string[];
  source: SourceOptions;
  history: Parameters<typeof RunningFleet.start>[1];
  warn(message: string): void;
}
