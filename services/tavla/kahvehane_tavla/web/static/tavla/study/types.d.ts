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
