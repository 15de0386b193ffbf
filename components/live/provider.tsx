'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createContext, type ReactNode, useEffect, useState } from 'react';
import { withBasePath } from '@/components/ui/link';
import { urls } from '@/lib/report/urls';

export interface Revisions {
  byCluster?: Record<string, number>;
  /** Counts the times that the stream broke. A restarted server numbers its revisions afresh. */
  outages: number;
}

export const RevisionsContext = createContext<Revisions>({ outages: 0 });

/** Three heartbeats. A port-forward can die without closing anything. */
const SILENCE_MS = 9000;

/** Listens only while the tab is visible: a browser has six connections to a host, for all its tabs. */
function useRevisionStream(): Revisions {
  const [revisions, setRevisions] = useState<Revisions>({ outages: 0 });
  useEffect(() => {
    let stream: EventSource | undefined;
    let watchdog: number | undefined;
    let last = '';
    const noteOutage = () => {
      last = '';
      setRevisions(({ outages }) => ({ outages: outages + 1 }));
    };
    const expectMore = () => {
      clearTimeout(watchdog);
      watchdog = window.setTimeout(() => {
        noteOutage();
        connect();
      }, SILENCE_MS);
    };
    const disconnect = () => {
      clearTimeout(watchdog);
      stream?.close();
    };
    const connect = () => {
      disconnect();
      if (document.hidden) return;
      stream = new EventSource(withBasePath(urls.fleetApi('revisions')));
      stream.onerror = noteOutage;
      stream.onmessage = ({ data }) => {
        expectMore();
        if (data !== last) setRevisions(({ outages }) => ({ outages, byCluster: JSON.parse(data) }));
        last = data;
      };
      expectMore();
    };
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, []);
  return revisions;
}

// The server is usually on this machine, so the browser's idea of being offline says nothing about it.
const queries = { gcTime: 0, staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: 'always' } as const;

export function LiveProvider({ children }: { children: ReactNode }) {
  const [client] = useState(() => new QueryClient({ defaultOptions: { queries } }));
  return (
    <QueryClientProvider client={client}>
      <RevisionsContext value={useRevisionStream()}>{children}</RevisionsContext>
    </QueryClientProvider>
  );
}
