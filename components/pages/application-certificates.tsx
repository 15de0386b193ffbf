'use client';

import { LifetimeBar, LifetimeScale } from '@/components/charts/lifetimes';
import { Ago, useFrame } from '@/components/shell/frame';
import { Section, Table, Unread } from '@/components/ui/blocks';
import { Link } from '@/components/ui/link';
import { Pager } from '@/components/ui/paging';
import { StatusMark } from '@/components/ui/status';
import type { PageData } from '@/lib/pages';
import { urls } from '@/lib/report/urls';
import { toMs } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';

export function ApplicationCertificates({
  type,
  unread,
  rows,
  paging,
}: NonNullable<PageData<'certificates'>['applications']>) {
  const { cluster, asOf } = useFrame();
  if (rows.length === 0 && !unread) return null;
  return (
    <Section title="Applications' Certificates">
      {unread && <Unread what="all Certificates" why={unread} />}
      {rows.length > 0 && (
        <>
          <Table label="Certificates of applications" columns={['Certificate', 'State', 'Expires', 'Lifetime']}>
            <LifetimeScale />
            {rows.map(({ resource, names, secret, issuer, status, verdict, expires, span }) => (
              <tr key={`${resource.namespace}/${resource.name}`}>
                <td className="w-1/2 min-w-80 text-xs wrap-anywhere">
                  <p className="flex flex-wrap items-baseline gap-x-2 font-mono leading-5">
                    <Link href={urls.resource(cluster.id, type, resource)}>
                      {resource.namespace}/{resource.name}
                    </Link>
                    {listOf(names)}
                  </p>
                  <p className="text-muted">
                    Secret {secret}, from {issuer}
                  </p>
                </td>
                <td className="min-w-40 text-xs">
                  <StatusMark status={status} /> {verdict}
                </td>
                <td className="text-xs">
                  <Ago time={expires} />
                </td>
                <td>{span && <LifetimeBar lifetime={{ ...span, status }} now={toMs(asOf)} />}</td>
              </tr>
            ))}
          </Table>
          <Pager paging={paging} />
        </>
      )}
    </Section>
  );
}
