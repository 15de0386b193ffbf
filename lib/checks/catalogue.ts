import { certificatesCodes } from './certificates/codes';
import type { CodeEntry, Signal } from './finding';
import { leaseCodes } from './lease/codes';
import { olmCodes } from './olm/codes';
import { reconcileCodes } from './reconcile/codes';
import { webhooksCodes } from './webhooks/codes';
import { workloadCodes } from './workload/codes';

const BY_SIGNAL = {
  workload: workloadCodes,
  lease: leaseCodes,
  webhooks: webhooksCodes,
  certificates: certificatesCodes,
  olm: olmCodes,
  reconcile: reconcileCodes,
};

/** Scripts rely on these: a code is never renamed, and a retired one is never reused. */
export type Code = { [S in Signal]: keyof (typeof BY_SIGNAL)[S] }[Signal];

export interface CatalogueEntry extends CodeEntry {
  code: string;
  signal: Signal;
}

/** Every finding code. The dashboard's pages, the manual and the reports all come from this. */
export const CATALOGUE: ReadonlyMap<string, CatalogueEntry> = new Map(
  Object.entries(BY_SIGNAL).flatMap(([signal, codes]) =>
    Object.entries<CodeEntry>(codes).map(([code, entry]) => [code, { ...entry, code, signal: signal as Signal }]),
  ),
);
