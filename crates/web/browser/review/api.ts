// The server's answers; `routes/` in the app crate writes them.
import type { Timeline } from "../shared/timeline";
import type { Mark } from "./marks";

/** The rater whose labels settle a disagreement. */
export const SETTLED = "settled";

export interface Study {
  /** Changes whenever the rest does. */
  stamp: string;
  /** The same for every run of the server on one store. */
  store_id: string;
  store_path: string;
  /** What the command line asked for. */
  rater: string | null;
  blind: boolean;
  raters: string[];
  model: string;
  retrained: boolean;
  recordings: Entry[];
  /** Recordings that have labels in the store and are not open. */
  absent: string[];
}

export interface Entry {
  name: string;
  error: string | null;
  summary: Summary | null;
}

export interface Summary {
  id: string;
  duration_s: number;
  clean_share: number;
  quality: number | null;
  windows: number;
  labelled: number;
  doubtful: number;
  disputed: number;
  newly_flagged: number;
  newly_cleared: number;
}

export interface Recording {
  name: string;
  timeline: Timeline;
  series: { name: SeriesName; first_s: number; step_s: number }[];
  /** The windows that can be labelled, least certain first. */
  queue: number[];
  /** How many of them the model is not confident of. */
  doubtful: number;
  verdicts: Mark[];
  /** The confident verdicts, as the labels that accepting them gives. */
  confident: Mark[];
  /** The windows whose verdict retraining changed. */
  changed: number[];
}

export type SeriesName =
  | "raw"
  | "filtered"
  | "repaired"
  | "tonic"
  | "phasic"
  | "probability"
  | "acceleration"
  | "temperature";

/** These show what the model thinks, so a blind rater sees none of them. */
export const TELLING: readonly SeriesName[] = ["repaired", "tonic", "phasic"];

export interface StoredLabels {
  revision: number;
  raters: [rater: string, marks: Mark[]][];
  disputed: number[];
}

/** By column: a row for each two raters, then one for all. Empty until raters share a window. */
export interface Agreement {
  rater?: string[];
  other_rater?: string[];
  windows?: number[];
  agreement_percent?: number[];
  cohen_kappa?: (number | null)[];
  fleiss_kappa?: (number | null)[];
}

export interface Retraining {
  windows: number;
  kappa_before: number | null;
  kappa_after: number | null;
}

export interface Imported {
  rows: number;
  from_model: number;
  conflicts: number;
}
