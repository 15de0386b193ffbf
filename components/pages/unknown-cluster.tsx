'use client';

import { useRouter } from 'next/navigation';
import { useEffect } from 'react';
import { useFleet } from '@/components/live/use-page';
import { Shell } from '@/components/shell/shell';
import { Section } from '@/components/ui/blocks';
import { Command } from '@/components/ui/copy';
import type { FleetData } from '@/lib/pages/fleet';
import { ClusterTable } from './cluster-table';

/** A link names a cluster by id. Another cluster with the same operators is never shown in its place. */
export function UnknownCluster({ id, initial }: { id: string; initial: FleetData }) {
  const { data: fleet, lost } = useFleet(initial);
  const router = useRouter();
  const hasAnswered = fleet.clusters.some(({ cluster }) => cluster.id === id);
  useEffect(() => {
    if (hasAnswered) router.refresh();
  }, [hasAnswered, router]);
  return (
    <Shell title="Unknown cluster" status="unknown" lost={lost}>
      <div className="max-w-3xl space-y-3">
        <h1 className="page-title">This instance does not watch that cluster</h1>
        <p>
          The link names the cluster <code>{id}</code>. A cluster's id is the UID of its kube-system namespace, whatever
          its context is called. To see the id of your current context:
        </p>
        <div className="panel p-2">
          <Command command="kubectl get namespace kube-system -o 'jsonpath={.metadata.uid}'" />
        </div>
        <p>
          Start opvitals with <code>--context</code> set to the one that matches, or with <code>--all-contexts</code>,
          and open the link again. For a link made from a dump, start it with <code>--from</code> and the same dump.
        </p>
      </div>
      <Section title="What this instance watches">
        <ClusterTable fleet={fleet} />
      </Section>
    </Shell>
  );
}
