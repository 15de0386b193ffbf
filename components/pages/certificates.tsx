'use client';

import { Lifetimes } from '@/components/charts/lifetimes';
import { type PageProps, usePage } from '@/components/live/use-page';
import { NotKept } from '@/components/shell/banners';
import { Empty, Section } from '@/components/ui/blocks';
import { ApplicationCertificates } from './application-certificates';
import { SignalPage } from './signal-page';

export function CertificatesPage(props: PageProps<'certificates'>) {
  const live = usePage('certificates', props);
  const { lifetimes, applications } = live.data;
  return (
    <SignalPage signal="certificates" {...live}>
      <Section title="Lifetimes">
        {!lifetimes && <NotKept />}
        {lifetimes?.length === 0 && <Empty>No operator's certificate was found in what could be read.</Empty>}
        {lifetimes && lifetimes.length > 0 && <Lifetimes lifetimes={lifetimes} withOperator />}
      </Section>
      {applications && <ApplicationCertificates {...applications} />}
    </SignalPage>
  );
}
