import NextLink from 'next/link';
import type { ComponentProps } from 'react';

/** Never prefetched: every page is worked out on demand, and the overview can hold hundreds of links. */
export function Link({ className = 'link', ...props }: ComponentProps<typeof NextLink>) {
  return <NextLink prefetch={false} className={className} {...props} />;
}

/** For fetches, plain anchors and copied links, which Next.js does not prefix by itself. */
export function withBasePath(path: string): string {
  return `${process.env.BUILT_BASE_PATH ?? ''}${path}`;
}
