/** What `planfit task` writes in front of the script. */
declare const STUDY: Study;
declare const STYLE: string;
/** The module, in base64. */
declare const ENGINE: string;

interface Study {
  plan: Plan;
  language: string;
  id_parameter: string;
  return_url: string | null;
  beeps: boolean;
  text: Record<string, string>;
}

/** The parts that the page reads. The engine gets the whole. */
interface Plan {
  name: string;
  design: string;
  engine: string;
  rows: number;
  cols: number;
  blocks: Block[];
  bonus: { win: number; draw: number; puzzle: number };
}

interface Block {
  kind: "instructions" | "quiz" | "games" | "puzzles" | "positions" | "choices" | "ratings";
  practice: boolean;
  pages: { title: string; text: string }[];
  questions: { text: string; answers: string[]; right: number; hint: string }[];
}

interface Board {
  board: string;
  last_x: string | null;
  last_o: string | null;
}

type Stage =
  | { stage: "page"; page: number }
  | { stage: "question"; wrong: number | null }
  | { stage: "ready" | "turn" | "reply" | "end" }
  | { stage: "over"; outcome: "win" | "draw" | "loss" | "solved" | "failed"; timed_out: boolean }
  | { stage: "answered"; rating: number | null; timed_out: boolean };

type TaskScreen = Stage & {
  block: number;
  block_number: number;
  trial: number;
  trials: number | null;
  ends_ms: number | null;
  progress: number;
  board: Board | null;
  plays_x: boolean;
  options: string[] | null;
  lines: [string, string][];
  limit_ms: number | null;
  wait_ms: number | null;
  bonus_cents: number;
};

type Input =
  | { input: "next" | "back" | "timeout" | "reload" }
  | { input: "answer"; answer: number }
  | { input: "square"; square: string }
  | { input: "away"; away_ms: number };

type Action = Input & { at_ms: number; onset_ms: number };

/** Takes the person's input, with the event that carried it. */
type Respond = (input: Input, event: Event) => void;

interface Person {
  participant: string;
  session: string | null;
  recruitment: Record<string, string>;
}

interface Who extends Person {
  run: string;
  date: string | null;
  simulated: boolean;
}

/** The parts that the page reads. The rest is the engine's own. */
interface State {
  who: Who;
  seq: number;
  screens: number;
  at_ms: number;
}

interface Step {
  state: State;
  screen: TaskScreen;
  records: string[];
}

type Engine = (
  request: { start: { plan: Plan; who: Who } } | { act: { plan: Plan; state: State; action: Action } },
) => Step;

/** A record, as the browser keeps it. */
interface Entry {
  run: string;
  seq: number;
  line: string;
  study: string;
}

interface Bookmark {
  state: State;
  clock_ms: number;
  onset_ms: number | null;
}

/** How records leave the browser. */
interface Route {
  /** It settles once the lines are saved, and fails if they may not be. */
  send?: (lines: string) => PromiseLike<unknown>;
  /** Whether it also takes what earlier participants left unsent in this browser. */
  isShared?: boolean;
  /** Called once everything is saved. */
  finish?: () => void;
}

declare const jatos: {
  studyResultId: number | string;
  urlQueryParameters: Record<string, string>;
  onLoad(callback: () => void): void;
  appendResultData(data: string): PromiseLike<unknown>;
  endStudyWithoutRedirect(successful: boolean): PromiseLike<unknown>;
};

declare const jsPsychModule: typeof import("jspsych");
