const PAGE_SIZE = 50;

export interface Paging {
  page: number;
  pages: number;
  /** The numbers of the first and the last row shown, from 1. */
  from: number;
  to: number;
  total: number;
}

/** One page of a list. A page past the end, as after resources were deleted, is the last. */
export function pageOf<T>(all: T[], asked: string | undefined): { rows: T[]; paging: Paging } {
  const pages = Math.max(Math.ceil(all.length / PAGE_SIZE), 1);
  const page = Math.min(Math.max(Number.parseInt(asked ?? '', 10) || 1, 1), pages);
  const start = (page - 1) * PAGE_SIZE;
  const rows = all.slice(start, start + PAGE_SIZE);
  return { rows, paging: { page, pages, from: start + 1, to: start + rows.length, total: all.length } };
}
