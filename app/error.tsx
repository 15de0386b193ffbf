'use client';

import { Shell } from '@/components/shell/shell';
import { Link } from '@/components/ui/link';
import { urls } from '@/lib/report/urls';

export default function Failure() {
  return (
    <Shell title="This page failed" status="unknown">
      <h1 className="page-title">This page could not be drawn</h1>
      <p>
        That is a bug in opvitals, and says nothing about the cluster. The server's output has the error. Reload, go to{' '}
        <Link href={urls.home()}>the overview</Link>, or run <code>opvitals check</code>.
      </p>
    </Shell>
  );
}
