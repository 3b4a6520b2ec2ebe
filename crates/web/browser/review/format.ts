export function count(value: number, noun?: string): string {
  const digits = value.toLocaleString("en");
  return noun ? `${digits} ${noun}${value === 1 ? "" : "s"}` : digits;
}

/** As in the reports: 0% or 100% only when the share is exactly that. */
export function percent(share: number | null): string {
  if (share === null) return "–";
  if (share === 0 || share === 1) return `${100 * share}%`;
  return share < 0.0005 ? "<0.1%" : share >= 0.9995 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

export function decimal(value: number | null | undefined, digits: number): string {
  return value?.toFixed(digits) ?? "–";
}

/** As in the reports, but exact under a minute, where a selection can end on any sample. */
export function duration(seconds: number): string {
  const [whole, minutes] = [Math.round(seconds), Math.round(seconds / 60)];
  if (seconds < 60) return `${Number(seconds.toFixed(2))} s`;
  if (whole < 600 && whole % 60 > 0) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  if (minutes % 60 === 0) return `${minutes / 60} h`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
