'use client';

import dynamic from 'next/dynamic';

// Recharts measures its box, so it can draw only in the browser. Loaded late, it also costs other pages nothing.
export const RestartBars = dynamic(() => import('./restart-bars'), { ssr: false });
export const RankingBars = dynamic(() => import('./ranking-bars'), { ssr: false });
