'use client';

import { Lifetimes } from '@/components/charts/lifetimes';
import { NotKept } from '@/components/shell/banners';
import type { KnownOperator } from '@/lib/pages/operator';
import { Backend } from './backend';
import { Leaders, Renewals, Restarts } from './history';
import { Logs } from './logs';
import { Objects } from './objects';
import { OlmChain } from './olm-chain';
import { Resources } from './resources';
import { Events, Locks } from './tables';
import { Workloads } from './workloads';

/** The server sends only what the open tab shows. */
export function TabContent({ known: { tab, details, axis, restarts, leaders, renewals } }: { known: KnownOperator }) {
  const { workload, lease, webhooks, certificates, olm, reconcile, logs, events, objects } = details;
  return (
    <>
      {!details[tab] && <NotKept />}
      {workload && <Workloads workloads={workload} />}
      {restarts && <Restarts chart={restarts} />}
      {lease && lease.length > 0 && <Locks locks={lease} />}
      {leaders && leaders.length > 0 && <Leaders axis={axis} locks={leaders} />}
      {webhooks?.map((backend) => (
        <Backend key={backend.key} backend={backend} />
      ))}
      {certificates && certificates.length > 0 && <Lifetimes lifetimes={certificates} />}
      {renewals && renewals.length > 0 && <Renewals renewals={renewals} />}
      {olm && <OlmChain {...olm} />}
      {reconcile && <Resources {...reconcile} />}
      {logs && <Logs logs={logs} />}
      {events && <Events {...events} />}
      {objects && <Objects {...objects} />}
    </>
  );
}
