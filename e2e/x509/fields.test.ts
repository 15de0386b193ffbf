import 'reflect-metadata';
import { X509Certificate } from 'node:crypto';
import { rootCertificates } from 'node:tls';
import { AsnConvert } from '@peculiar/asn1-schema';
import * as asn1 from '@peculiar/asn1-x509';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createIdentity } from '@/e2e/lab/pki';
import { DAY } from '@/lib/text/time';
import { parseCertificates, pemBlocks } from '@/lib/x509/certificate';
import { fieldsOf } from '@/lib/x509/fields';
import { cook, sampleRecipes } from './chains';

const NAME_FIELDS = { email: 'rfc822Name', dns: 'dNSName', uri: 'uniformResourceIdentifier', ip: 'iPAddress' };
const namesIn = (names) =>
  [...names].flatMap((name) =>
    Object.entries(NAME_FIELDS).flatMap(([type, field]) => (name[field] ? { type, value: name[field] } : [])),
  );

/** The same fields, from a library that decodes the whole certificate by its schema. */
function decodedWhole(der) {
  const { tbsCertificate: body, signatureAlgorithm } = AsnConvert.parse(der, asn1.Certificate);
  const extensions = [...(body.extensions ?? [])];
  const extension = (id, type) => {
    const found = extensions.find(({ extnID }) => extnID === id);
    return found && AsnConvert.parse(found.extnValue, type);
  };
  const altNames = extension(asn1.id_ce_subjectAltName, asn1.SubjectAlternativeName);
  const basic = extension(asn1.id_ce_basicConstraints, asn1.BasicConstraints);
  const usage = extension(asn1.id_ce_keyUsage, asn1.KeyUsage)?.toNumber();
  const constraints = extension(asn1.id_ce_nameConstraints, asn1.NameConstraints);
  const subtrees = (trees = []) => namesIn(Array.from(trees, ({ base }) => base));
  return {
    version: body.version + 1,
    signatureAlgorithm: signatureAlgorithm.algorithm,
    notBefore: Number(body.validity.notBefore.getTime()),
    notAfter: Number(body.validity.notAfter.getTime()),
    criticalExtensions: extensions.filter(({ critical }) => critical).map(({ extnID }) => extnID),
    altNames: altNames && namesIn(altNames),
    basicConstraints: basic && { isCa: basic.cA, maxPathLength: basic.pathLenConstraint },
    keyCertSign: usage ? (usage & asn1.KeyUsageFlags.keyCertSign) !== 0 : undefined,
    extendedUsages: [...(extension(asn1.id_ce_extKeyUsage, asn1.ExtendedKeyUsage) ?? [])],
    permitted: subtrees(constraints?.permittedSubtrees),
    excluded: subtrees(constraints?.excludedSubtrees),
  };
}

const derOf = (pem) => new X509Certificate(pem).raw;
const unusual = await createIdentity({
  dns: ['a.svc'],
  ips: ['192.0.2.1', '::1', '2001:db8::8:0:1'],
  uris: ['spiffe://cluster.local/a'],
  left: 20_000 * DAY,
});

test('public roots and seeded chains have the fields that a second decoder finds', async () => {
  const chains = await Promise.all(sampleRecipes(100, 1).map((recipe) => cook(recipe, 'hook.shop.svc')));
  const all = [...rootCertificates, unusual.cert, ...chains.flatMap(({ chain, bundle }) => pemBlocks(chain + bundle))];
  for (const der of all.map(derOf)) expect(fieldsOf(der)).toEqual(decodedWhole(der));
});

test('a certificate with any byte damaged is read or passed over, and the next one is kept', () => {
  const der = derOf(unusual.cert);
  const [{ fingerprint }] = parseCertificates(unusual.cert);
  const damage = fc.property(fc.nat(der.length - 1), fc.nat(255), (at, byte) => {
    const block = `-----BEGIN CERTIFICATE-----\n${Buffer.from(der.with(at, byte)).toString('base64')}\n-----END CERTIFICATE-----\n`;
    const found = parseCertificates(block + unusual.cert);
    expect(found.at(-1).fingerprint).toBe(fingerprint);
    for (const { notBefore, notAfter } of found) expect(notBefore + notAfter).not.toBeNaN();
  });
  fc.assert(damage, { seed: 1, numRuns: 1000 });
});
