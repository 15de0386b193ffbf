import { SocketAddress } from 'node:net';
import { type ASN1Element, ASN1TagClass, ASN1UniversalType, BERElement } from 'asn1-ts';

// The fields of RFC 5280 that Go checks and Node.js does not show. Only these are decoded: a whole certificate takes
// over a millisecond, and a cluster has hundreds.

export interface GeneralName {
  type: 'email' | 'dns' | 'uri' | 'ip';
  value: string;
}

export interface Fields {
  version: number;
  signatureAlgorithm: string;
  notBefore: number;
  notAfter: number;
  criticalExtensions: string[];
  altNames?: GeneralName[];
  basicConstraints?: { isCa: boolean; maxPathLength?: number };
  /** Undefined unless the key usage names a use. */
  keyCertSign?: boolean;
  extendedUsages: string[];
  permitted: GeneralName[];
  excluded: GeneralName[];
}

const KEY_USAGE = '2.5.29.15';
const ALT_NAMES = '2.5.29.17';
const BASIC_CONSTRAINTS = '2.5.29.19';
const NAME_CONSTRAINTS = '2.5.29.30';
const EXTENDED_KEY_USAGE = '2.5.29.37';

const KEY_CERT_SIGN_BIT = 5;
const NAME_TYPES: Record<number, GeneralName['type']> = { 1: 'email', 2: 'dns', 6: 'uri', 7: 'ip' };

function decode(bytes: Uint8Array): ASN1Element {
  const element = new BERElement();
  element.fromBytes(bytes);
  return element;
}

function part({ sequence }: ASN1Element, index: number): ASN1Element {
  const found = sequence.at(index);
  if (!found) throw new SyntaxError('a certificate lacks a field');
  return found;
}

const idOf = (element: ASN1Element) => element.objectIdentifier.toString();
const tagged = (elements: ASN1Element[], tag: number, tagClass = ASN1TagClass.context) =>
  elements.find((element) => element.tagClass === tagClass && element.tagNumber === tag);
const ofType = (elements: ASN1Element[], type: ASN1UniversalType) => tagged(elements, type, ASN1TagClass.universal);

const timeOf = (time: ASN1Element) =>
  Number(time.tagNumber === ASN1UniversalType.utcTime ? time.utcTime : time.generalizedTime);

function addressOf(bytes: Buffer): string {
  if (bytes.length !== 16) return bytes.join('.');
  return new SocketAddress({ family: 'ipv6', address: bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:') }).address;
}

function generalName({ tagNumber, value }: ASN1Element): GeneralName | [] {
  const [type, bytes] = [NAME_TYPES[tagNumber], Buffer.from(value)];
  return type && bytes.length > 0 ? { type, value: type === 'ip' ? addressOf(bytes) : bytes.toString('latin1') } : [];
}

function basicConstraintsOf({ sequence }: ASN1Element): Fields['basicConstraints'] {
  const length = ofType(sequence, ASN1UniversalType.integer)?.integer;
  return {
    isCa: ofType(sequence, ASN1UniversalType.boolean)?.boolean ?? false,
    maxPathLength: length === undefined ? undefined : Number(length),
  };
}

/** Throws unless the bytes are a certificate. */
export function fieldsOf(der: Uint8Array): Fields {
  const body = part(decode(der), 0);
  const [version, allExtensions] = [tagged(body.sequence, 0), tagged(body.sequence, 3)];
  // After the version, if there is one: serial number, signature algorithm, issuer, validity.
  const [algorithm, validity] = [part(body, version ? 2 : 1), part(body, version ? 4 : 3)];
  const extensions = (allExtensions?.inner.sequence ?? []).map((each) => ({
    id: idOf(part(each, 0)),
    isCritical: ofType(each.sequence, ASN1UniversalType.boolean)?.boolean,
    bytes: part(each, -1).value,
  }));
  const extension = (wanted: string) => {
    const found = extensions.find(({ id }) => id === wanted);
    return found && decode(found.bytes);
  };
  const [basic, usage] = [extension(BASIC_CONSTRAINTS), extension(KEY_USAGE)?.bitString];
  const constraints = extension(NAME_CONSTRAINTS)?.sequence ?? [];
  const subtrees = (tag: number) =>
    (tagged(constraints, tag)?.sequence ?? []).flatMap((subtree) => generalName(part(subtree, 0)));
  return {
    version: Number(version?.inner.integer ?? 0) + 1,
    signatureAlgorithm: idOf(part(algorithm, 0)),
    notBefore: timeOf(part(validity, 0)),
    notAfter: timeOf(part(validity, 1)),
    criticalExtensions: extensions.filter(({ isCritical }) => isCritical).map(({ id }) => id),
    altNames: extension(ALT_NAMES)?.sequence.flatMap(generalName),
    basicConstraints: basic && basicConstraintsOf(basic),
    keyCertSign: usage?.some(Boolean) ? Boolean(usage[KEY_CERT_SIGN_BIT]) : undefined,
    extendedUsages: extension(EXTENDED_KEY_USAGE)?.sequence.map(idOf) ?? [],
    permitted: subtrees(0),
    excluded: subtrees(1),
  };
}
