package record

// Hint names the step that a user can take against a problem. The command line and the browser
// offer different actions, so each has its own words for it. The values are stored with rejects.
type Hint string

// The hints. A problem may have none.
const (
	HintInfer       Hint = "infer"
	HintDefinition  Hint = "definition"
	HintTune        Hint = "tune"
	HintTuneStored  Hint = "tune-stored"
	HintEncoding    Hint = "encoding"
	HintDocument    Hint = "document"
	HintRoot        Hint = "root"
	HintSplit       Hint = "split"
	HintReplay      Hint = "replay"
	HintReplace     Hint = "replace"
	HintReplaceByID Hint = "replace-by-id"
	HintAllowLoss   Hint = "allow-loss"
	HintForce       Hint = "force"
)

var commandLineWords = map[Hint]string{
	HintInfer:       "write a mapping with `idocdb infer` and pass it with -m",
	HintTune:        "`idocdb tune` proposes a change",
	HintDefinition:  "pass that file to `idocdb infer`, or to `idocdb tune` for a mapping that you have",
	HintTuneStored:  "if documents are stored, run `idocdb tune` without inputs instead, so that they count too",
	HintEncoding:    "name the file's encoding with --encoding, such as ISO-8859-1",
	HintDocument:    "make each of its repeating elements a document, with a mapping from `idocdb infer --document PATH`; without the flag, infer chooses the element",
	HintRoot:        "or name it with --root",
	HintSplit:       "try the pattern with `idocdb split`",
	HintReplay:      "then run `idocdb replay`",
	HintReplace:     "store both with --on-conflict keep or a longer key, leave it rejected, or overwrite the stored one with --on-conflict replace",
	HintReplaceByID: "leave it rejected, or name it in `idocdb replay --id`, with --on-conflict keep to store both or replace to overwrite",
	HintAllowLoss:   "permit that with --allow-loss",
	HintForce:       "`idocdb ingest --evolve -m` brings its file up to date, and --force applies it anyway",
}

// MarshalText returns the hint in the words of the command line.
func (h Hint) MarshalText() ([]byte, error) { return []byte(commandLineWords[h]), nil }

// After returns a cause followed by the hint, in the words of the command line.
func (h Hint) After(cause string) string {
	if words := commandLineWords[h]; words != "" {
		return cause + "; " + words
	}
	return cause
}
