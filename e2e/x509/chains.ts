import 'reflect-metadata';
import { AsnConvert } from '@peculiar/asn1-schema';
import * as asn1 from '@peculiar/asn1-x509';
import { Extension } from '@peculiar/x509';
import fc from 'fast-check';
import { type CertificateOptions, createAuthority, createIdentity, generateKeys, type Identity } from '@/e2e/lab/pki';
import { DAY } from '@/lib/text/time';

/** Mostly the first, so that a chain has few faults and each of them decides the verdict now and then. */
function usually<T>(weight: number, normal: T, ...odd: T[]): fc.Arbitrary<T> {
  return fc.constantFrom(...Array<T>(weight * odd.length).fill(normal), ...odd);
}

function constraint(field: 'permittedSubtrees' | 'excludedSubtrees', dNSName: string): CertificateOptions {
  const trees = new asn1.GeneralSubtrees([new asn1.GeneralSubtree({ base: new asn1.GeneralName({ dNSName }) })]);
  const value = AsnConvert.serialize(new asn1.NameConstraints({ [field]: trees }));
  return { extensions: [new Extension(asn1.id_ce_nameConstraints, true, value)] };
}

const unknownExtension = (critical: boolean) => ({
  extensions: [new Extension('2.999.1', critical, Uint8Array.of(5, 0))],
});
const EXPIRED = { age: 30 * DAY, left: -DAY };
const PREMATURE = { age: -DAY, left: 30 * DAY };

const QUIRKS = {
  none: {},
  expired: EXPIRED,
  premature: PREMATURE,
  'client only': { usages: ['client'] },
  'any usage': { usages: ['any'] },
  'both usages': { usages: ['client', 'server'] },
  'no usage': { usages: [] },
  'SHA-1': { hash: 'SHA-1' },
  'unknown extension': unknownExtension(false),
  'unknown critical extension': unknownExtension(true),
  'a CA': { ca: true },
  'not a CA': { ca: false, signs: true, usages: [] },
  'may not sign': { signs: false },
  'path length 0': { pathLength: 0 },
  'path length 1': { pathLength: 1 },
  'permits svc': constraint('permittedSubtrees', 'svc'),
  'permits only another domain': constraint('permittedSubtrees', 'example.com'),
  'excludes svc': constraint('excludedSubtrees', '.svc'),
} satisfies Record<string, CertificateOptions>;

function namesFor(host: string) {
  const domain = host.replace(/^[^.]+/, '');
  return {
    exact: { dns: [host] },
    'among others': { dns: ['other.svc', host] },
    'upper case': { dns: [host.toUpperCase()] },
    wildcard: { dns: [`*${domain}`] },
    'partial wildcard': { dns: [`${host.slice(0, 3)}*${domain}`] },
    'short wildcard': { dns: ['*.svc'] },
    'double wildcard': { dns: ['*.*.svc'] },
    'trailing dot': { dns: [`${host}.`] },
    'cluster.local only': { dns: [`${host}.cluster.local`], commonName: host },
    'Common Name only': { commonName: host },
    'URI only': { uris: ['spiffe://cluster.local/ns/a/sa/b'], commonName: host },
    'IP only': { ips: ['192.0.2.10'], commonName: host },
  } satisfies Record<string, CertificateOptions>;
}

const quirks = Object.keys(QUIRKS).slice(1) as (keyof typeof QUIRKS)[];
const names = Object.keys(namesFor('')).slice(1) as (keyof ReturnType<typeof namesFor>)[];
const link = (odd: typeof quirks) =>
  fc.record({ quirk: usually(2, 'none' as const, ...odd), rsa: usually(3, false, true) });

const recipe = fc.record({
  names: usually(2, 'exact' as const, ...names),
  leaf: link(quirks.slice(0, quirks.indexOf('not a CA'))),
  /** The root first. With none, the leaf signs itself. */
  issuers: fc.array(link(quirks), { maxLength: 3 }),
  sends: usually(1, 'chain', 'leaf alone', 'chain and root', 'chain reversed', 'chain after a stranger'),
  trusts: usually(1, 'root', 'issuer', 'leaf', 'stranger', 'namesake', 'namesake and root'),
});

export type Recipe = typeof recipe extends fc.Arbitrary<infer T> ? T : never;

export function sampleRecipes(count: number, seed: number): Recipe[] {
  return fc.sample(recipe, { numRuns: count, seed, unbiased: true });
}

/** RSA keys are slow to make, so each depth of a chain has one. */
const rsaKeys = await Promise.all([0, 1, 2, 3, 4].map(() => generateKeys('rsa')));
const stranger = await createAuthority('stranger');

/** What a server sends, and what the caBundle holds. */
export async function cook(recipe: Recipe, host: string): Promise<{ chain: string; key: string; bundle: string }> {
  const issuers: Identity[] = [];
  const make = ({ quirk, rsa }: Recipe['leaf'], options: CertificateOptions) =>
    createIdentity({ ...options, ...QUIRKS[quirk], keys: rsa ? rsaKeys[issuers.length] : undefined }, issuers[0]);
  for (const issuer of recipe.issuers)
    issuers.unshift(await make(issuer, { commonName: `ca-${issuers.length}`, ca: true }));
  const leaf = await make(recipe.leaf, namesFor(host)[recipe.names]);
  const namesake = await createAuthority('ca-0', { keys: recipe.issuers[0]?.rsa ? rsaKeys[4] : undefined });

  const intermediates = issuers.slice(0, -1);
  const sent = {
    chain: intermediates,
    'leaf alone': [],
    'chain and root': issuers,
    'chain reversed': intermediates.toReversed(),
    'chain after a stranger': [stranger, ...intermediates],
  }[recipe.sends];
  const trusted = {
    root: [leaf.root],
    issuer: [leaf.issuer ?? leaf],
    leaf: [leaf],
    stranger: [stranger],
    namesake: [namesake],
    'namesake and root': [namesake, leaf.root],
  }[recipe.trusts];
  const pem = (identities: Identity[] = []) => identities.map(({ cert }) => cert).join('');
  return { chain: leaf.cert + pem(sent), key: leaf.key, bundle: pem(trusted) };
}
