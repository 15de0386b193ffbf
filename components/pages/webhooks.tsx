'use client';

import { type PageProps, usePage } from '@/components/live/use-page';
import { Backend } from '@/components/operator/backend';
import { NotKept } from '@/components/shell/banners';
import { Empty } from '@/components/ui/blocks';
import { SignalPage } from './signal-page';

export function WebhooksPage(props: PageProps<'webhooks'>) {
  const live = usePage('webhooks', props);
  const { backends } = live.data;
  return (
    <SignalPage signal="webhooks" {...live}>
      {!backends && <NotKept />}
      {backends?.length === 0 && <Empty>No webhook or aggregated API is registered in what could be read.</Empty>}
      {backends?.map((backend) => (
        <Backend key={backend.key} backend={backend} isBrief={backend.operator !== undefined} />
      ))}
    </SignalPage>
  );
}
