// The server's answers, and the entries that it takes; `study/` in the frisson crate has both.

export interface Question {
  name: string;
  text: string;
  options: string[];
  points: number | null;
  ends: [string, string];
  range: [number, number] | null;
  manikin: "valence" | "arousal" | null;
}

export interface Trial {
  stimulus: string;
  ink: string | null;
  asks: "word" | "ink" | "sum";
  options: string[];
  answer: string;
  due_s: number;
}

export interface Design {
  stroop_s: number;
  writing_s: number;
  break_s: number;
  answer_s: number;
  words_per_picture: number;
  pictures: string;
  break_video: string;
  colours: [string, string][];
}

export type View =
  | { kind: "consent" | "day_over" | "finished" }
  | { kind: "reading"; text: string }
  | { kind: "form"; title: string; questions: Question[] }
  | { kind: "stroop"; design: Design; congruent: boolean; trials: Trial[] }
  | { kind: "writing"; design: Design; pictures: string[]; draft: string; trials: Trial[] }
  | { kind: "break"; design: Design }
  | { kind: "query"; is_sample: boolean }
  | { kind: "abstract"; query: string; snippet: string };

export type ViewOf<Kind> = Extract<View, { kind: Kind }>;

export interface Screen {
  step: number;
  logs_input: boolean;
  elapsed_s: number;
  wording: Record<string, string>;
  view: View;
}

export interface InputEvent {
  time_s: number;
  event: "down" | "up" | "move" | "click";
  key: string;
  place: [number, number] | null;
}

export type Content =
  | { kind: "shown" | "done" }
  | { kind: "input"; events: InputEvent[] }
  | { kind: "choice"; trial: Trial; onset_s: number; chosen: string | null }
  | { kind: "description"; picture: string; text: string; submitted: boolean }
  | { kind: "answers"; answers: Record<string, string> }
  | { kind: "query"; text: string };

export interface Posted {
  id: string;
  entry: { step: number; shown_s: number | null; time_s: number; content: Content };
}

export interface Progress {
  code: string;
  key: string;
  stress_first: boolean;
  step: number;
  steps: number;
  at: { day: number; task: string } | null;
}

export interface Overview {
  kind: "stress" | "search";
  store: string;
  devices: { name: string; works: boolean; detail: string }[];
  participants: Progress[];
}
