'use client';

import { usePathname, useRouter, useSearchParams } from 'next/navigation';
import { useEffect } from 'react';
import { useFleet } from '@/components/live/use-page';
import { Shell } from '@/components/shell/shell';
import { Section } from '@/components/ui/blocks';
import { Command } from '@/components/ui/copy';
import { Link } from '@/components/ui/link';
import type { FleetData } from '@/lib/pages/fleet';
import { urls } from '@/lib/report/urls';
import { ClusterTable } from './cluster-table';

/** A link names a cluster by id. Another cluster with the same operators is never shown in its place. */
export function UnknownCluster({ id, initial }: { id: string; initial: FleetData }) {
  const { data: fleet, lost } = useFleet(initial);
  const router = useRouter();
  // Only the server knows the aliases of a cluster that has just answered.
  const newcomers = fleet.clusters
    .map(({ cluster }) => cluster.id)
    .filter((each) => !initial.clusters.some(({ cluster }) => cluster.id === each))
    .join();
  useEffect(() => {
    if (newcomers) router.refresh();
  }, [newcomers, router]);
  const [path, query] = [usePathname(), useSearchParams()];
  const samePageIn = (other: string) => `${path.replace(/^\/c\/[^/]+/, urls.cluster(other))}?${query}`;
  const candidates = fleet.clusters.filter(({ lacksUid }) => lacksUid).map(({ cluster }) => cluster);
  return (
    <Shell title="Unknown cluster" status="unknown" lost={lost}>
      <div className="max-w-3xl space-y-3">
        <h1 className="page-title">
          {candidates.length > 0
            ? 'This instance cannot tell whether it watches that cluster'
            : 'This instance does not watch that cluster'}
        </h1>
        {candidates.map((cluster) => (
          <p key={cluster.id}>
            Your credentials for {cluster.name} may not read its id. If the link's sender meant that cluster,{' '}
            <Link href={samePageIn(cluster.id)}>open this page in {cluster.name}</Link>.
          </p>
        ))}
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
