import { ago, type Lab, type Manifest, manifest, type Operator } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';

const API = 'operators.coreos.com/v1alpha1';
const MODES = ['OwnNamespace', 'SingleNamespace', 'MultiNamespace', 'AllNamespaces'];

export const SUCCEEDED = {
  phase: 'Succeeded',
  reason: 'InstallSucceeded',
  message: 'install strategy completed with no errors',
};

export function condition(type: string, reason: string, message?: string, status = 'True'): Manifest {
  return { type, status, reason, message, lastTransitionTime: ago(30 * MINUTE) };
}

/** Writes into one namespace what OLM would have written. */
export class Olm {
  private constructor(
    private readonly lab: Lab,
    readonly namespace: string,
    readonly catalog: Manifest,
  ) {}

  /** With one OperatorGroup for all namespaces. Unless it is given a catalog, it gets a healthy one of its own. */
  static async in(lab: Lab, wanted: string, catalog?: Manifest): Promise<Olm> {
    const [namespace] = await Promise.all([lab.namespace(wanted), lab.install('olm')]);
    const olm = new Olm(lab, namespace, catalog ?? (await catalogSource(lab, namespace, 'community-operators')));
    await olm.group('global-operators');
    return olm;
  }

  group(name: string, spec: Manifest = {}): Promise<Manifest> {
    return this.lab.apply(manifest('operators.coreos.com/v1/OperatorGroup', this.namespace, name, { spec }));
  }

  /** A bundle of its catalog, as the resolver names it. */
  bundle(csv: string, channel = 'stable'): string {
    return `${this.catalog.metadata.name}/${this.catalog.metadata.namespace}/${channel}/${csv}`;
  }

  existing(csv: string): string {
    return `@existing/${this.namespace}//${csv}`;
  }

  subscription(name: string, status: Manifest = {}, spec: Manifest = {}): Promise<Manifest> {
    const { name: source, namespace: sourceNamespace } = this.catalog.metadata;
    return this.lab.apply(
      manifest(`${API}/Subscription`, this.namespace, name, {
        spec: { name, channel: 'stable', source, sourceNamespace, ...spec },
        status: { lastUpdated: ago(30 * MINUTE), ...status },
      }),
    );
  }

  plan(name: string, csvs: string[], status: Manifest, spec: Manifest = {}): Promise<Manifest> {
    const whole = { approval: 'Automatic', approved: true, clusterServiceVersionNames: csvs, ...spec };
    return this.lab.apply(manifest(`${API}/InstallPlan`, this.namespace, name, { spec: whole, status }));
  }

  async csv(name: string, operator: Operator, status: Manifest = SUCCEEDED, { modes = MODES, ...spec }: Manifest = {}) {
    const { group, kind, versions = ['v1'] } = operator.crd;
    const labels = {
      'olm.owner': name,
      'olm.owner.kind': 'ClusterServiceVersion',
      'olm.owner.namespace': this.namespace,
    };
    await operator.patch({ metadata: { labels } });
    return this.lab.apply(
      manifest(`${API}/ClusterServiceVersion`, this.namespace, name, {
        spec: {
          version: name.replace(/^.*?\.v/, ''),
          installModes: MODES.map((type) => ({ type, supported: modes.includes(type) })),
          customresourcedefinitions: {
            owned: [{ name: `${kind.toLowerCase()}s.${group}`, kind, version: versions[0] }],
          },
          install: {
            strategy: 'deployment',
            spec: { deployments: [{ name: operator.name, spec: operator.object.spec }] },
          },
          ...spec,
        },
        status: { lastTransitionTime: ago(30 * MINUTE), ...status },
      }),
    );
  }

  /** A running operator with its CSV, and the Subscription that installed it. */
  async install(name: string, version: string, status: Manifest = SUCCEEDED, csvSpec: Manifest = {}) {
    const operator = await this.lab.operator({ name, namespace: this.namespace });
    const csv = await this.csv(`${name}.v${version}`, operator, status, csvSpec);
    const subscription = await this.subscription(name, atLatest(csv.metadata.name));
    return { operator, csv, subscription };
  }

  /** Does what OLM would do once the cause is gone, so that a suggested fix can be seen to work. */
  once(isFixed: () => Promise<unknown>, react: () => Promise<unknown>): void {
    const stop = this.lab.every(300, async () => {
      if (!(await isFixed())) return;
      await react();
      stop();
    });
  }

  /** OLM installs afresh for a new Subscription only if that names no plan, and no CSV is left in its way. */
  onceMadeAgain({ metadata: { uid, name } }: Manifest, react: () => Promise<unknown>): void {
    const { api } = this.lab;
    this.once(async () => {
      const now = await api.get(manifest(`${API}/Subscription`, this.namespace, name));
      const csvs = await api.list(`${API}/ClusterServiceVersion`, this.namespace);
      return now && now.metadata.uid !== uid && !now.metadata.annotations?.['olm.generated-by'] && csvs.length === 0;
    }, react);
  }
}

export function atLatest(csv: string): Manifest {
  return { state: 'AtLatestKnown', currentCSV: csv, installedCSV: csv };
}

export function catalogSource(lab: Lab, namespace: string, name: string, state = 'READY', spec?: Manifest) {
  const address = `${name}.${namespace}.svc:50051`;
  return lab.apply(
    manifest(`${API}/CatalogSource`, namespace, name, {
      spec: { sourceType: 'grpc', ...(spec ?? { address }) },
      status: { connectionState: { address, lastObservedState: state, lastConnect: ago(20 * MINUTE) } },
    }),
  );
}
