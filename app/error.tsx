'use client';

import { Shell } from '@/components/shell/shell';
import { Link } from '@/components/ui/link';
import { urls } from '@/lib/report/urls';

export default function Failure({ error }: { error: Error }) {
  if (error.name === 'ChunkLoadError')
    return (
      <Shell title="This page did not load" status="unknown">
        <h1 className="page-title">This page did not load</h1>
        <p>
          The connection to the opvitals server was lost, which says nothing about the cluster. Check that the server
          and any port-forward still run, and{' '}
          <button type="button" className="link" onClick={() => location.reload()}>
            reload
          </button>
          .
        </p>
      </Shell>
    );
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
