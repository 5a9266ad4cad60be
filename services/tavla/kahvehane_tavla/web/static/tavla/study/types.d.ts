type AskedPosition = Api["Position"];
type Attempt = Partial<Api["Attempt"]>;
type Endings = Api["Endings"];
type Analysis = Api["Analysis"];
type ImportedMatch = Api["ImportedMatch"];

/** An error to try again. */
interface Exercise {
  situation: Situation;
  /** The question is whether to take, and it is for the mover's opponent. */
  answering: boolean;
  played: Attempt;
  judge(attempt: Attempt): Promise<Analysis>;
}

/** A position as an id gives it. */
interface Identified extends Situation {
  /** For the reader: what the id says that the analysis leaves out, and what it had to assume. */
  notes: string[];
}
