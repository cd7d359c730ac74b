// What the server sends, and what the modules share. Only the type checker reads this.
type Child = VNode | string | number | false | null | undefined | Child[];
// biome-ignore lint/suspicious/noExplicitAny: attributes, and JSON before it is given a type
type Loose = Record<string, any>;
type VNode = { tag: string; props: Loose; children: Child[]; node?: Node };
type Picked = { file: Blob; name: string };
type Route = { view(): Child; enter?(): void; leave?(): void; dismiss?(): boolean; take?(files: Picked[]): void };
type Upload = Picked & { id: string; box: string; size: number; replaces: string; order: number };

type Point = number[];
type Cells = Point[][][];
type Picture = { url: string; size: Point; cells: Cells };
type Mark = { shape: string; role: string; colour: string; size: number; text: string } & Placing;
type Placing = { at: Point; points?: Point[]; fill: number; stroke: number };
type Part = { text: string; symbol: string | null };
type Note = { parts: Part[]; number: number | null; cell: Point | null; symbol: string | null };
type Steps = { steps: (Note & { marks: number[] })[]; marks: Mark[]; grade: string | null };
type Match = { word: string; path: Point[] };
type Cage = { cells: Point[]; total: number; op: string | null };
type Rules = { cages?: Cage[] } & Partial<Record<"regions" | "extra" | "less", Point[][]>>;
type Listed = { id: string; source: string; page: number; kind: string | null; message: string; shape: number[] };
type Solved = Listed & {
  status: string;
  grid: string[][];
  geometry: { size: Point; cells: Cells };
  doubtful: Point[];
  rules?: Rules;
  box?: number[];
  options?: string[];
  corrections: { cell: Point | null; from: string; to: string; why: string }[];
} & Record<"warnings" | "summary" | "remedies", string[]> &
  Partial<Record<"solution" | "entries", string[][]> & Record<"matches" | "possible", Match[]>> &
  Partial<{ words: string[]; mistakes: Point[]; answer: string; language: string; leftover: string; score: number }>;
type Pictured = { record: Solved; symbols: Loose };
type Answer = Pictured & { check: string; answerMarks: Mark[]; checkMarks: Mark[]; ruleMarks: Mark[] };
type Edit = [number, number, string];
type Edits = { cells?: Edit[]; entries?: Edit[]; rules?: Rules; words?: string; language?: string; bend?: true; all_words?: true };
type Puzzle = Listed & { edits: Edits; view: string; layer: string; word: string; hints: number; step: number };

type BookFile = { source: string; part: string; unread: string; pages: (number | null)[]; page?: number };
type Copy = { source: string; page?: number; time?: number | null };
type BookPage = { state: string; doubtful: boolean; copies: Copy[]; confirmed: Loose[] };
type Found = Record<"verdict" | "message" | "about", string> & Record<"advice" | "remedies" | "hints" | "stages", string[]>;
type Book = Record<"replacements" | "passedOver", string[]> & {
  settings: { word: string; pages: number | null; size: string };
  count: number;
  waiting: Upload[];
  progress: number | null;
  error: string;
  pages: Record<string, BookPage>;
  files: BookFile[];
  found?: Found;
};

type Board = Record<"answer" | "technique" | "drill", string> &
  Record<"steps" | "seconds", number> & { grid: string[][]; options: string[]; notes: Note[] };
type Skill = { name: string; rounds: number; errors: number; pace: number };
type Progress = { skills: Skill[]; latest: { skill: string; pace: number; right: boolean }[]; count: number };
