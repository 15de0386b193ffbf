import type { Identity } from '@/lib/cluster/identity';
import { present, unique } from '@/lib/text/collections';

const SHORT = 10;
const IS_HASH = /^[\da-f]{32}$/;

export const idOf = ({ uid, rootCa, address }: Identity): string => uid ?? rootCa ?? address;

/** The ids that colleagues with fewer permissions, and earlier releases, give the same cluster. */
export function aliasesOf({ uid, rootCa, address, kubeconfigCa }: Identity): string[] {
  // A CA that is not the cluster's own may be a proxy's, with other clusters behind it.
  const isForeignCa = uid && rootCa && rootCa !== kubeconfigCa;
  return unique([uid, rootCa, address, isForeignCa ? undefined : kubeconfigCa].filter(present));
}

/** What a shared link carries as `?alias=`, for a reader who cannot read the UID that the link names. */
export function linkAliasOf({ address, rootCa }: Identity): string {
  return [address, rootCa]
    .filter(present)
    .map((hash) => hash.slice(0, SHORT))
    .join('.');
}

/** The best evidence that both sides have decides, so a rebuilt cluster at the same address is another cluster. */
export function matchesLink(own: Identity, id: string, linkAlias = ''): boolean {
  if (own.uid && !IS_HASH.test(id)) return own.uid === id;
  const [address, rootCa] = linkAlias.split('.');
  const is = (hash: string, short?: string) => hash.slice(0, SHORT) === short;
  if (rootCa && own.rootCa) return is(own.rootCa, rootCa);
  return is(own.address, address) || is(own.kubeconfigCa, rootCa);
}
