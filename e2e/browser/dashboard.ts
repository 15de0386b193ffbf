import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { OPVITALS, opvitals, served, start } from '@/e2e/product/run';
import type { Report } from '@/lib/report/schema';
import { urls } from '@/lib/report/urls';

/** The built `opvitals serve`, on a free port and with a data folder of its own. */
export class Dashboard {
  readonly folder = mkdtempSync(path.join(tmpdir(), 'opvitals-browser-'));
  origin = '';
  /** The id of its first cluster. */
  cluster = '';
  private program?: ReturnType<typeof start>;

  constructor(
    private readonly flags: string[],
    private readonly env: Record<string, string> = {},
  ) {}

  /** Resolves once the first reading is whole. After `kill`, it starts again on the same port. */
  async start(): Promise<this> {
    const port = this.origin ? new URL(this.origin).port : '0';
    const words = [...OPVITALS, 'serve', '--port', port, '--data-dir', this.folder, ...this.flags];
    this.program = start(words, { env: this.env, cwd: this.folder });
    const server = await served(this.program);
    this.origin = server.url;
    this.cluster = (await server.report()).cluster.id;
    return this;
  }

  async kill(): Promise<void> {
    await this.program?.stop('SIGKILL');
  }

  /** What `opvitals check` says of the same source. */
  async check(...flags: string[]): Promise<{ report: Report; exitCode: number }> {
    const { stdout, code } = await opvitals(['check', '-o', 'json', ...this.flags, ...flags], { cwd: this.folder });
    return { report: JSON.parse(stdout), exitCode: code };
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async get<T>(route: string): Promise<T> {
    return (await fetch(this.origin + route)).json();
  }

  report(): Promise<Report> {
    return this.get(urls.api(this.cluster, 'report'));
  }

  overview(query?: Record<string, string>): string {
    return this.origin + urls.cluster(this.cluster, query);
  }

  page(name: string, query?: Record<string, string>): string {
    return this.origin + urls.clusterPage(this.cluster, name, query);
  }

  operator(id: string, query?: Record<string, string>): string {
    return this.origin + urls.operator(this.cluster, id, query);
  }

  api(route: string, query?: Record<string, string>): string {
    return this.origin + urls.api(this.cluster, route, query);
  }
}
